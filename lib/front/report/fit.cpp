#include "report/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "notation/csv.hpp"
#include "notation/json_values.hpp"
#include "notation/layout.hpp"
#include "report/info.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {
namespace {

class FitReport {
 public:
  FitReport(const Dataset& data, const FitOptions& options, const Fit& fit)
      : data_(data), options_(options), fit_(fit) {
    std::iota(by_importance_.begin(), by_importance_.end(), 0);
    std::ranges::stable_sort(by_importance_, std::greater(),
                             [&](std::size_t feature) { return fit.importances[feature]; });
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    const auto add = [&](std::string_view title, const std::string& fact) {
      text += fmt::format("{:<10}{}\n", title, fact);
    };
    const std::string& name = data_.target.feature.name;
    add("Target",
        (name.empty() ? "" : printable(name) + ", ") +
            (model_.is_classifier() ? "a classification: " + some_labels(ensemble_.classes.labels)
                                    : "a regression"));
    add("Model", fmt::format("{}: {}, with {} {} and a depth of {}", ensemble_.origin,
                             counted(ensemble_.trees.size(), "tree"), size_.leaves,
                             size_.leaves == 1 ? "leaf" : "leaves", size_.depth));
    if (options_.folds > 0) add("Alpha", fmt::format("{}, by cross-validation", fit_.alpha));
    add("Training", score_text(fit_.training));
    if (fit_.held_out) {
      add("Held out",
          score_text(*fit_.held_out) + (options_.refit ? ", by a fit to the others" : ""));
    }
    std::vector<Cells> lines{{"Feature", "Kind", "Missing", "Importance"}};
    for (const std::size_t index : by_importance_) {
      const Feature& feature = model_.features()[index];
      lines.push_back(
          {printable(feature.name),
           name_of(feature.kind) +
               (feature.labels.empty() ? "" : ", " + counted(feature.labels.size(), "label")),
           std::to_string(missing(index)), fmt::format("{:5.1f}%", 100 * fit_.importances[index])});
    }
    return text + '\n' + columns(lines) + path_text();
  }

  [[nodiscard]] std::string json(double seconds) const {
    const auto count = [](std::size_t number) { return std::to_string(number); };
    json::Object object;
    object.add("target", quote(data_.target.feature.name))
        .add("task", quote(model_.is_classifier() ? "classification" : "regression"));
    if (model_.is_classifier()) {
      object.add("classes", json_labels(ensemble_.classes.labels, ensemble_.classes.label_type));
    }
    const bool is_tree = options_.learner == FitOptions::Learner::tree;
    object.add("learner", quote(is_tree ? "tree" : "boosting"))
        .add("trees", count(ensemble_.trees.size()))
        .add("leaves", count(size_.leaves))
        .add("depth", count(size_.depth));
    if (is_tree) object.add("alpha", json::number(fit_.alpha));
    object.add("training", score_json(fit_.training))
        .add("held_out", fit_.held_out ? score_json(*fit_.held_out) : json::null);
    if (!options_.refit) object.add("held_out_rows", json::list(fit_.held_out_rows, count));
    object.add("features", json::list(by_importance_, [&](std::size_t index) {
                 return json::Object()
                     .add("name", quote(model_.features()[index].name))
                     .add("kind", quote(name_of(model_.features()[index].kind)))
                     .add("missing_rows", count(missing(index)))
                     .add("importance", json::number(fit_.importances[index]))
                     .text();
               }));
    if (options_.pruning_path) {
      object.add("pruning_path", json::list(fit_.pruning_path, [&](const PruningStep& step) {
                   json::Object entry;
                   entry.add("alpha", json::number(step.alpha))
                       .add("leaves", count(step.leaves))
                       .add("impurity", json::number(step.impurity));
                   if (step.cv_error) entry.add("cv_error", json::number(*step.cv_error));
                   return entry.text();
                 }));
    }
    return object.add("seconds", json::number(seconds)).text() + '\n';
  }

  [[nodiscard]] std::string csv() const {
    std::string text = "name,kind,missing_rows,importance\n";
    for (const std::size_t index : by_importance_) {
      const Feature& feature = model_.features()[index];
      text += fmt::format("{},{},{},{}\n", csv_cell(feature.name), name_of(feature.kind),
                          missing(index), fit_.importances[index]);
    }
    return text;
  }

 private:
  [[nodiscard]] std::size_t missing(std::size_t feature) const {
    const std::vector<double>& values = data_.columns[feature].values;
    std::size_t count = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row]) && !std::isnan(data_.target.values[row])) ++count;
    }
    return count;
  }

  [[nodiscard]] std::string score_text(const FitScore& score) const {
    std::string text = model_.is_classifier()
                           ? fmt::format("accuracy {:.4f}", 1 - score.error)
                           : fmt::format("mean squared error {:.8g}", score.error);
    if (score.r_squared) text += fmt::format(" and R² {:.4f}", *score.r_squared);
    return text + " on " + counted(score.rows, "row");
  }

  [[nodiscard]] std::string score_json(const FitScore& score) const {
    json::Object object;
    object.add("rows", std::to_string(score.rows)).add("error", json::number(score.error));
    if (model_.is_classifier()) return object.add("accuracy", json::number(1 - score.error)).text();
    return object.add("r_squared", json::number(score.r_squared.value_or(NAN))).text();
  }

  /// Alphas have every digit, so that each gives its tree when pasted into --alpha.
  [[nodiscard]] std::string path_text() const {
    if (fit_.pruning_path.empty()) return {};
    std::vector<Cells> lines{{"Alpha", "Leaves", "Impurity"}};
    if (fit_.pruning_path[0].cv_error) lines[0].emplace_back("Cross-validated error");
    for (const PruningStep& step : fit_.pruning_path) {
      lines.push_back({shortest(step.alpha), std::to_string(step.leaves),
                       fmt::format("{:.8g}", step.impurity),
                       step.cv_error ? fmt::format("{:.8g}", *step.cv_error) : ""});
    }
    return '\n' + columns(lines);
  }

  const Dataset& data_;
  const FitOptions& options_;
  const Fit& fit_;
  const Model& model_ = fit_.model;
  const Ensemble& ensemble_ = model_.ensemble();
  const ModelSize size_ = size_of(model_);
  std::vector<std::size_t> by_importance_ = std::vector<std::size_t>(data_.columns.size());
};

}  // namespace

std::string fit_report(const Dataset& data, const FitOptions& options, const Fit& fit,
                       double seconds, Format format) {
  const FitReport report(data, options, fit);
  if (format == Format::json) return report.json(seconds);
  return format == Format::csv ? report.csv() : report.text();
}

}  // namespace bbxp::report
