#include "learn/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::learn {

void Job::check_cancel() const {
  if (options.cancel != nullptr && *options.cancel) throw Error("the fit was interrupted");
}

void Job::report(double done) const {
  check_cancel();
  if (options.progress) options.progress(start + share * done);
}

void Job::check_leaves(std::size_t leaves) {
  if (leaves <= limits::fit_leaves) return;
  throw Error(fmt::format("the model would pass the limit of {} leaves", limits::fit_leaves),
              "Lower `max_depth`, or raise `min_leaf`.");
}

std::string title_of(const Dataset& data, std::size_t feature) {
  const std::string& name = data.columns[feature].feature.name;
  return name.empty() ? fmt::format("feature f{}", feature) : "column " + cite(name);
}

Rows shuffled(const Job& job, Rows rows) {
  Random random(job.options.seed);
  for (std::size_t left = rows.size(); left > 1; --left) {
    std::swap(rows[left - 1], rows[random() % left]);
  }
  if (job.classes() > 0) {
    std::ranges::stable_sort(rows, {}, [&](auto row) { return job.data.target.values[row]; });
  }
  return rows;
}

Division set_aside(const Job& job, const Rows& rows, double share) {
  const auto wanted = static_cast<std::size_t>(share * static_cast<double>(rows.size()));
  if (wanted == 0) return {rows};
  const Rows order = shuffled(job, rows);
  std::vector<bool> is_aside(job.data.target.values.size());
  for (std::size_t step = 0; step < wanted; ++step) {
    is_aside[order[(2 * step + 1) * rows.size() / (2 * wanted)]] = true;
  }
  Division division;
  for (const auto row : rows) (is_aside[row] ? division.aside : division.kept).push_back(row);
  return division;
}

double mean_of(const std::vector<double>& values, std::span<const std::uint32_t> rows) {
  const double first = values[rows.front()];
  double sum = 0;
  for (const auto row : rows) sum += values[row] - first;
  return first + sum / static_cast<double>(rows.size());
}

double typical_value(const DataColumn& column, std::span<const std::uint32_t> rows) {
  std::vector<double> present;
  present.reserve(rows.size());
  for (const auto row : rows) {
    if (!std::isnan(column.values[row])) present.push_back(column.values[row]);
  }
  if (present.empty()) return 0;
  if (column.feature.kind == Feature::Kind::categorical) {
    std::vector<std::size_t> counts(column.feature.labels.size());
    for (const double code : present) ++counts[static_cast<std::size_t>(code)];
    return static_cast<double>(std::ranges::max_element(counts) - counts.begin());
  }
  const auto middle = present.begin() + std::ssize(present) / 2;
  std::ranges::nth_element(present, middle);
  return *middle;
}

double threshold_between(double below, double above) {
  const double middle = std::midpoint(below, above);
  if (!(middle < above)) return below;
  // People read thresholds, and 0.15 is as good as 0.15000000000000002.
  const double plain = parse_number(fmt::format("{:.12g}", middle)).value();
  return std::abs(plain - middle) < (above - below) / 1024 ? plain : middle;
}

}  // namespace bbxp::learn
