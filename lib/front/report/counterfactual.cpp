#include "report/counterfactual.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/arithmetic.hpp"
#include "notation/csv_line.hpp"
#include "notation/json_line.hpp"
#include "notation/layout.hpp"
#include "notation/readable.hpp"
#include "notation/wording.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {
namespace {

/// New values are round ones, so a distance and its bound are the least among those alone.
constexpr std::string_view steps_name = "round";

bool counts_features(const Asked& asked) {
  return asked.options.cost == CounterfactualOptions::Cost::features;
}

std::string_view cost_name(const Asked& asked) {
  return counts_features(asked) ? "features" : "distance";
}

/// Whether a change of the feature is a move along its axis, from one number to another.
bool is_scaled(const Oracle& oracle, std::size_t feature, RowView from, RowView to) {
  const auto lists_categories = [&](const Assumption& assumption) {
    return assumption.feature == feature && !assumption.categories.empty();
  };
  return oracle.features()[feature].kind == Feature::Kind::numerical &&
         std::ranges::none_of(oracle.options().domain.assumptions, lists_categories) &&
         !std::isnan(round_input(oracle.model(), from[feature]) + to[feature]);
}

class CounterfactualText {
 public:
  CounterfactualText(const Subject& subject, const Oracle& oracle, const Asked& asked,
                     const Counterfactual& found)
      : subject_(subject),
        oracle_(oracle),
        asked_(asked),
        found_(found),
        interval_(std::get_if<Interval>(&found.target)),
        digits_(interval_ ? Digits{interval_->lo, oracle.predict(subject.row), found.prediction,
                                   interval_->hi}
                          : Digits{}) {}

  [[nodiscard]] std::string text() const {
    const std::string what = interval_ ? quantity(subject_) : "class";
    const std::string start =
        fmt::format("{}: the {} is {}.\n", row_name(subject_), what, result_of(subject_.row));
    if (!found_.witness) {
      const std::string verdict =
          found_.optimal
              ? fmt::format("It is proven that no {}change makes it {}.\n",
                            limits().empty() ? "" : "allowed ", goal())
              : fmt::format("{} before it found a change that makes it {}. There may be one.\n",
                            why_stopped(found_.stop), goal());
      return start + verdict + limits();
    }
    if (found_.changed.empty())
      return start + fmt::format("It is {} already, so nothing has to change.\n", goal());
    return start +
           fmt::format("To make it {}, change {}:\n\n{}\nThe {} is then {}.\n", goal(),
                       counted(found_.changed.size(), "feature"), changes(), what,
                       result_of(*found_.witness)) +
           proof() + scaling() + limits();
  }

 private:
  [[nodiscard]] std::string result_of(RowView row) const {
    return interval_ ? digits_.nearest(oracle_.predict(row)) : class_with_score(subject_, row);
  }

  [[nodiscard]] std::string goal() const {
    if (!interval_) {
      const std::string name = class_name(subject_.model, std::get<Class>(found_.target).index);
      return found_.leave ? "other than " + name : name;
    }
    if (!found_.leave) return exactly_within(*interval_);
    // Rounded outward, what no row reaches is still out of reach. A witness must pass the text too.
    const auto end = [&](double exact, const std::string& rounded) {
      const double shown = parse_number(rounded).value_or(exact);
      const bool falls_short = found_.witness && std::min(exact, shown) <= found_.prediction &&
                               found_.prediction <= std::max(exact, shown);
      return falls_short ? shortest(exact) : rounded;
    };
    std::vector<std::string> sides;
    if (interval_->lo > -infinity)
      sides.push_back("below " + end(interval_->lo, digits_.down(interval_->lo)));
    if (asked_.below_cutoff) {
      sides.push_back("at least " + shortest(std::nextafter(interval_->hi, infinity) + 0.0));
    } else if (interval_->hi < infinity || sides.empty()) {
      sides.push_back("above " + end(interval_->hi, digits_.up(interval_->hi)));
    }
    return fmt::format("{}", fmt::join(sides, " or "));
  }

  [[nodiscard]] std::string changes() const {
    std::vector<Cells> lines{{"Feature", "This row", "New value"}};
    if (!counts_features(asked_)) lines[0].emplace_back("Scale");
    const Row& witness = found_.witness.value();
    for (const std::size_t feature : found_.changed) {
      Cells& cells = lines.emplace_back(Cells{printable(oracle_.features()[feature].name),
                                              printable(readable_.value(subject_.row, feature)),
                                              printable(readable_.value(witness, feature))});
      if (!counts_features(asked_) && is_scaled(oracle_, feature, subject_.row, witness))
        cells.push_back(Digits{}.nearest(asked_.options.scales.at(feature)));
    }
    return columns(lines);
  }

  [[nodiscard]] std::string proof() const {
    if (!counts_features(asked_)) {
      const Digits digits{found_.bound, found_.distance};
      const std::string distance = digits.nearest(round_to_digits(found_.distance, 6));
      if (found_.optimal)
        return fmt::format("The distance is {}, proven the least for round values.\n", distance);
      return fmt::format("{}: the distance is {}, and the least is at least {}.\n",
                         why_stopped(found_.stop), distance, digits.down(found_.bound));
    }
    if (!found_.optimal) {
      return fmt::format("{}: this works, but as few as {} may do.\n", why_stopped(found_.stop),
                         counted(static_cast<std::size_t>(found_.bound), "change"));
    }
    if (found_.stop != Stop::done) return "This is proven best: no fewer changes would do.\n";
    return "This is proven best: no fewer changes would do, and no value could move a step less.\n";
  }

  [[nodiscard]] std::string scaling() const {
    if (counts_features(asked_)) return {};
    std::string source = "among the model's thresholds";
    if (!subject_.domain.empty()) source = "in the domain, or else " + source;
    if (!asked_.data.empty()) source = "in " + printable(asked_.data);
    return fmt::format("It adds up each move divided by its scale: the feature's span {}.\n",
                       source);
  }

  [[nodiscard]] std::string limits() const {
    const CounterfactualOptions& options = asked_.options;
    std::vector<std::string> parts;
    const auto add = [&](const std::vector<std::size_t>& features, std::string_view rule) {
      if (!features.empty()) parts.push_back(names_of(oracle_, features).append(rule));
    };
    add(options.keep, " may not change");
    add(options.only_up, " may only rise");
    add(options.only_down, " may only fall");
    for (const Condition& condition : options.where)
      parts.push_back(printable(Readable(oracle_).exact(condition)));
    if (options.no_missing) parts.emplace_back("no value may become missing");
    return parts.empty() ? "" : fmt::format("Limits: {}.\n", fmt::join(parts, "; "));
  }

  const Subject& subject_;
  const Oracle& oracle_;
  const Asked& asked_;
  const Counterfactual& found_;
  const Interval* interval_;
  Digits digits_;
  Readable readable_{oracle_, subject_.row, subject_.booleans};
};

Entry counterfactual_json(const Subject& subject, const Oracle& oracle, const Asked& asked,
                          const Counterfactual& found) {
  const Model& model = subject.model;
  const Classes& classes = model.ensemble().classes;
  const std::optional<Row>& witness = found.witness;
  json::Object object = begin_object(subject);
  add_target(object, model, found.target);
  object.add("leave", json::boolean(found.leave))
      .add("witness", witness ? json::witness(model, *witness) : json::null)
      .add("changed", feature_list(oracle, found.changed))
      .add("prediction", witness ? json::number(found.prediction) : json::null);
  if (model.is_classifier()) {
    object.add("label", witness ? json::label(predicted_label(model, *witness), classes.label_type)
                                : json::null);
  }
  json::Object scales;
  for (const std::size_t feature : found.changed) {
    if (is_scaled(oracle, feature, subject.row, witness.value()))
      scales.add(oracle.features()[feature].name, json::number(asked.options.scales.at(feature)));
  }
  object.add("cost", quote(cost_name(asked)))
      .add("distance", witness ? json::number(found.distance) : json::null)
      .add("scales", scales.text())
      .add("bound", found.bound < infinity ? json::number(found.bound) : json::null)
      .add("optimal", json::boolean(found.optimal))
      .add("steps", quote(steps_name));
  return end_query(object, subject, found.stop, found.statistics);
}

Entry counterfactual_csv(const Subject& subject, const Oracle& oracle, const Asked& asked,
                         const Counterfactual& found) {
  const Row* const witness = found.witness ? &*found.witness : nullptr;
  const auto if_found = [&](double number) { return witness ? shortest(number) : ""; };
  std::vector<std::string> changes;
  changes.reserve(found.changed.size());
  for (const std::size_t feature : found.changed) {
    changes.push_back(fmt::format("{}: {} -> {}", oracle.features()[feature].name,
                                  oracle.describe(subject.row, feature),
                                  oracle.describe(found.witness.value(), feature)));
  }
  CsvLine line(subject);
  line.add_target(found.target)
      .add("leave", found.leave)
      .add("features", if_found(static_cast<double>(found.changed.size())))
      .add_text("changed", fmt::format("{}", fmt::join(changes, "; ")))
      .add("prediction", if_found(found.prediction));
  if (subject.model.is_classifier())
    line.add_text("label", witness ? predicted_label(subject.model, *witness) : "");
  return line.add("cost", cost_name(asked))
      .add("distance", if_found(found.distance))
      .add("bound", found.bound < infinity ? shortest(found.bound) : "")
      .add("optimal", found.optimal)
      .add_witness("witness", witness)
      .add("steps", steps_name)
      .end_query(found.stop, found.statistics);
}

}  // namespace

Entry counterfactual(Format format, const Subject& subject, const Oracle& oracle,
                     const Asked& asked, const Counterfactual& found) {
  if (format == Format::json) return counterfactual_json(subject, oracle, asked, found);
  if (format == Format::csv) return counterfactual_csv(subject, oracle, asked, found);
  return paragraphs(CounterfactualText(subject, oracle, asked, found).text(), subject);
}

}  // namespace bbxp::report
