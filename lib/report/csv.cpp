// Results as one CSV line each.

#include "report/csv.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "report/json_values.hpp"
#include "report/report.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {
namespace {

bool reads_as_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string_view::npos) return false;
  if (text[start] != '-')
    return std::string_view("=+@").find(text[start]) != std::string_view::npos;
  const std::optional<double> number = parse_number(text);
  return !number || std::isinf(*number);
}

/// A line of cells, and the header that names them.
class Line {
 public:
  explicit Line(const Subject& subject) : subject_(subject) {
    if (subject.index) add("row", *subject.index);
    if (subject.id) add_text("id", *subject.id);
  }

  /// For a number or a word of our own.
  template <class Value>
  Line& add(std::string_view name, const Value& value) {
    entry_.heading.append(name) += ',';
    entry_.body.append(fmt::to_string(value)) += ',';
    return *this;
  }

  Line& add_text(std::string_view name, std::string_view text) { return add(name, csv_cell(text)); }

  Line& add_each(std::string_view name, std::span<const double> values) {
    if (values.size() == 1) return add(name, values[0]);
    for (std::size_t index = 0; index < values.size(); ++index) {
      add(fmt::format("{}_{}", name, index), values[index]);
    }
    return *this;
  }

  Line& add_term(const Oracle& oracle, const Term& term) {
    std::string text;
    for (const Condition& condition : term) {
      text += (text.empty() ? "" : " and ") + oracle.describe(condition, subject_.row);
    }
    return add_text("term", text);
  }

  Line& add_interval(const Target& target) {
    const auto* interval = std::get_if<Interval>(&target);
    const Interval ends = interval ? *interval : Interval{};
    const auto cell = [](double end) { return std::isinf(end) ? "" : shortest(end); };
    return add("lo", cell(ends.lo)).add("hi", cell(ends.hi));
  }

  Line& add_witness(std::string_view name, const Row* row) {
    return add_text(name, row ? json::witness(subject_.model, *row) : "");
  }

  Entry end_query(Stop stop, const Statistics& statistics) {
    add("stop", name_of(stop)).add("seconds", statistics.seconds);
    add("calls", statistics.calls).add("nodes", statistics.nodes);
    if (subject_.output) add("output", *subject_.output);
    if (subject_.margin) add("margin", true);
    return end();
  }

  /// Adds what the claim assumes.
  Entry end() {
    const Usage& usage = subject_.model.usage();
    if (usage.offset) add("offset", *usage.offset);
    if (usage.transform.function != Transform::Function::none) {
      add_text("transform", name_of(usage.transform));
    }
    if (usage.missing) add("missing", *usage.missing);
    if (!subject_.domain.empty()) add_text("domain", subject_.domain);
    entry_.heading.back() = entry_.body.back() = '\n';
    return std::move(entry_);
  }

 private:
  const Subject& subject_;
  Entry entry_;
};

class CsvWriter final : public Writer {
 public:
  Entry prediction(const Subject& subject, const Prediction& prediction) const override {
    Line line(subject);
    line.add_each("margin", prediction.margins).add_each("prediction", prediction.values);
    if (prediction.class_index) {
      line.add_text("label", subject.model.ensemble().classes.labels[*prediction.class_index]);
    }
    return line.end();
  }

  Entry explanation(const Subject& subject, const Oracle& oracle, const Explanation& explanation,
                    bool /*below_cutoff*/) const override {
    Line line(subject);
    line.add("prediction", explanation.prediction);
    if (subject.model.is_classifier()) {
      line.add_text("label", predicted_label(subject.model, subject.row));
    }
    return line.add_interval(explanation.target)
        .add("conditions", explanation.term.size())
        .add_term(oracle, explanation.term)
        .add("minimal", explanation.minimal)
        .end_query(explanation.stop, explanation.statistics);
  }

  Entry range(const Subject& subject, const Oracle& oracle, const Range& range,
              std::span<const std::size_t> /*freed*/) const override {
    return Line(subject)
        .add_term(oracle, range.term)
        .add("min", range.min.value)
        .add("max", range.max.value)
        .add("min_bound", range.min.bound)
        .add("max_bound", range.max.bound)
        .add("exact", range.exact)
        .add_witness("min_witness", &range.min.witness)
        .add_witness("max_witness", &range.max.witness)
        .end_query(range.stop, range.statistics);
  }

  Entry verdict(const Subject& subject, const Oracle& /*oracle*/, const Target& /*target*/,
                const Verdict& verdict) const override {
    return Line(subject)
        .add("holds", verdict.holds ? json::boolean(*verdict.holds) : "")
        .add_witness("witness", verdict.witness ? &*verdict.witness : nullptr)
        .end_query(verdict.stop, verdict.statistics);
  }
};

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = reads_as_formula(text) ? "'" : "";
  // Tabs and line feeds do a terminal no harm, and an id that holds one must still match.
  const bool needs_quotes = text.find_first_of(",;\"\t\n") != std::string_view::npos;
  for (std::size_t stop = 0; (stop = text.find_first_of("\"\t\n")) != std::string_view::npos;) {
    cell.append(printable(text.substr(0, stop))).append(text[stop] == '"' ? 2 : 1, text[stop]);
    text.remove_prefix(stop + 1);
  }
  cell += printable(text);
  return needs_quotes ? '"' + cell + '"' : cell;
}

const Writer& csv_writer() {
  static const CsvWriter instance;
  return instance;
}

}  // namespace bbxp::report
