#include "bbxp/fit.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/learner.hpp"
#include "model/link.hpp"

namespace bbxp {
namespace learn {
namespace {

Classes classes_of(const Feature& target) {
  if (target.kind == Feature::Kind::numerical) return {};
  if (target.kind == Feature::Kind::boolean) return {{"false", "true"}, LabelType::boolean};
  // A model has at least two classes.
  if (target.labels.size() == 1) {
    return {{target.labels[0], "not " + target.labels[0]}, LabelType::text};
  }
  return {.labels = target.labels,
          .label_type = target.label_type,
          .by_margin = target.labels.size() > 2};
}

Ensemble frame_of(const Dataset& data) {
  Ensemble frame{.classes = classes_of(data.target.feature), .missing = data.missing};
  for (const DataColumn& column : data.columns) frame.features.push_back(column.feature);
  frame.base.resize(frame.classes.labels.size() > 2 ? frame.classes.labels.size() : 1);
  static_cast<void>(Model(frame));  // Bad names and labels are refused before the work, not after.
  return frame;
}

Rows rows_with_target(const Dataset& data, const NoticeHandler& notice) {
  const std::vector<double>& target = data.target.values;
  Rows rows;
  for (std::uint32_t row = 0; row < target.size(); ++row) {
    if (!std::isnan(target[row])) rows.push_back(row);
  }
  if (rows.empty()) throw Error("no row has a value for the target");
  if (!notice) return rows;
  if (const std::size_t skipped = target.size() - rows.size(); skipped > 0) {
    notice(
        fmt::format("{} {} skipped.", skipped,
                    skipped == 1 ? "row has no target, and is" : "rows have no target, and are"));
  }
  if (std::ranges::all_of(rows, [&](auto row) { return target[row] == target[rows[0]]; })) {
    notice("the target is the same in every row, so the model is constant.");
  }
  return rows;
}

/// `margins` saves working them out, unless it is empty.
double total_error(const Job& job, const Model& model, const Rows& rows,
                   std::span<const double> margins = {}) {
  const std::vector<double>& target = job.data.target.values;
  std::vector<double> errors(rows.size());
  const auto judge = [&](std::size_t index, std::span<const double> own) {
    const double truth = target[rows[index]];
    errors[index] = model.is_classifier()
                        ? (static_cast<double>(class_of_margins(model, own)) == truth ? 0 : 1)
                        : (own[0] - truth) * (own[0] - truth);
  };
  for_each_index(rows.size(), margins.empty() ? 16 * rows.size() : 0, [&](std::size_t index) {
    if (!margins.empty())
      return judge(index, margins.subspan(index * job.outputs(), job.outputs()));
    job.check_cancel();
    Row row(job.data.columns.size());
    std::ranges::transform(job.data.columns, row.begin(),
                           [&](const DataColumn& column) { return column.values[rows[index]]; });
    judge(index, model.predict(row).margins);
  });
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

FitScore score(const Job& job, const Rows& rows, double total) {
  const std::vector<double>& target = job.data.target.values;
  FitScore result{rows.size(), total / static_cast<double>(rows.size())};
  if (job.classes() > 0) return result;
  const double mean = mean_of(target, rows);
  double spread = 0;
  for (const auto row : rows) spread += (target[row] - mean) * (target[row] - mean);
  if (spread > 0) result.r_squared = 1 - total / spread;
  return result;
}

Fit fit_rows(const Job& job, const Rows& rows) {
  const bool is_tree = job.options.learner == FitOptions::Learner::tree;
  Learned learned = is_tree ? learn_tree(job, rows) : learn_boosting(job, rows);
  Fit result{.model = Model(std::move(learned.ensemble)),
             .importances = std::move(learned.gains),
             .alpha = learned.alpha,
             .pruning_path = std::move(learned.pruning_path)};
  result.training =
      score(job, rows,
            learned.total_error ? *learned.total_error
                                : total_error(job, result.model, rows, learned.margins));
  const double total = std::accumulate(result.importances.begin(), result.importances.end(), 0.0);
  for (double& importance : result.importances) importance = total > 0 ? importance / total : 0;
  job.report(1);
  return result;
}

Fit fit_and_score(const Job& job) {
  const FitOptions& options = job.options;
  const Rows rows = rows_with_target(job.data, options.notice);
  const auto [kept, aside] = set_aside(job, rows, options.holdout);
  if (aside.empty()) return fit_rows(job, rows);

  // Only the fit that is returned has anything to tell the user.
  FitOptions trial = options;
  if (options.refit) trial.notice = {};
  trial.pruning_path = options.pruning_path && !options.refit;
  const double trial_share = options.refit ? (1 - options.holdout) / (2 - options.holdout) : 1;
  std::optional<Fit> result = fit_rows({job.data, trial, job.frame, 0, trial_share}, kept);
  const FitScore held_out = score(job, aside, total_error(job, result->model, aside));
  if (options.refit) {
    result.reset();
    result = fit_rows(job.part(trial_share, 1), rows);
  }
  result->held_out = held_out;
  result->held_out_rows.assign(aside.begin(), aside.end());
  return std::move(*result);
}

}  // namespace
}  // namespace learn

Fit fit(const Dataset& data, const FitOptions& options) {
  learn::check_request(data, options);
  const Ensemble frame = learn::frame_of(data);
  const std::size_t allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const std::size_t used =
      options.threads == 0 ? allowed : std::min<std::size_t>(options.threads, allowed);
  return tbb::task_arena(static_cast<int>(used)).execute([&] {
    return learn::fit_and_score({data, options, frame});
  });
}

}  // namespace bbxp
