#include "page/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/features.hpp"
#include "queries/compiled.hpp"

namespace bbxp::page {
namespace {

constexpr std::size_t most_bars = 40;

/// A bar of no width for each value, or nothing if there are too many.
std::vector<Column::Bar> bar_for_each_value(std::span<const double> sorted) {
  std::vector<Column::Bar> bars;
  for (std::size_t first = 0; first < sorted.size(); first = bars.back().end) {
    if (bars.size() == most_bars * 2 / 3) return {};
    const std::size_t end = std::ranges::upper_bound(sorted, sorted[first]) - sorted.begin();
    bars.push_back({{sorted[first], sorted[first]}, first, end});
  }
  return bars;
}

/// Far outliers would squeeze all else into one bar, so they count in the first or the last.
Interval bulk_of(std::span<const double> sorted) {
  const auto huge = [](double value) { return std::abs(value) >= far_out; };
  while (sorted.size() > 1 && huge(sorted.front())) sorted = sorted.subspan(1);
  while (sorted.size() > 1 && huge(sorted.back())) sorted = sorted.first(sorted.size() - 1);
  const std::size_t tail = sorted.size() / 100;
  const Interval most{sorted[tail], sorted[sorted.size() - 1 - tail]};
  const double reach = most.lo < most.hi ? (most.hi - most.lo) / 2 : Interval{}.hi;
  return {std::max(sorted.front(), most.lo - reach), std::min(sorted.back(), most.hi + reach)};
}

std::vector<Column::Bar> histogram(std::span<const double> sorted, bool whole_numbers) {
  auto [start, last] = bulk_of(sorted);
  double width = (last - start) / most_bars;
  // Otherwise some bars would hold more whole numbers than their neighbours.
  if (whole_numbers) {
    width = std::floor(width) + 1;
    start = std::floor(start) - 0.5;
  }
  std::vector<Column::Bar> bars;
  for (std::size_t first = 0; first < sorted.size(); first = bars.back().end) {
    const double lo = start + width * static_cast<double>(bars.size());
    const bool is_last = bars.size() + 1 == most_bars || lo + width > last;
    const auto end = is_last ? sorted.end() : std::ranges::lower_bound(sorted, lo + width);
    bars.push_back({{lo, lo + width}, first, static_cast<std::size_t>(end - sorted.begin())});
  }
  return bars;
}

}  // namespace

std::size_t Column::count(double value) const {
  if (std::isnan(value)) return by_row.size() - sorted.size();
  return std::ranges::equal_range(sorted, value).size();
}

Column::Bar Column::within(const Condition& condition) const {
  const auto first = std::ranges::partition_point(
      sorted, [&](double value) { return !satisfies({.lower = condition.lower}, value); });
  const auto end = std::partition_point(first, sorted.end(),
                                        [&](double value) { return satisfies(condition, value); });
  return {.first = static_cast<std::size_t>(first - sorted.begin()),
          .end = static_cast<std::size_t>(end - sorted.begin())};
}

Distribution::Distribution(const Oracle& oracle, std::span<const Row> data) : oracle_(oracle) {
  for (const Row& row : data) {
    if (oracle.covers({}, row)) rows_.emplace_back(row);
  }
}

const Column& Distribution::column(std::size_t feature) {
  const auto [place, is_new] = columns_.try_emplace(feature);
  Column& column = place->second;
  if (!is_new) return column;

  const Theory& theory = oracle_.compiled().theory;
  const Variable& variable = theory.variable(theory.variable_of(feature));
  for (const RowView row : rows_) column.by_row.push_back(variable.value_in(row).value());
  column.sorted = column.by_row;
  std::erase_if(column.sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(column.sorted);
  if (column.sorted.empty()) return column;

  column.whole_numbers =
      std::ranges::all_of(column.sorted, [](double value) { return value == std::floor(value); });
  column.bars = bar_for_each_value(column.sorted);
  if (column.bars.empty()) column.bars = histogram(column.sorted, column.whole_numbers);
  return column;
}

std::size_t Distribution::covered(std::span<const Condition> term) {
  std::vector<std::size_t> left(rows());
  std::iota(left.begin(), left.end(), 0);
  for (const Condition& condition : term) {
    const std::vector<double>& values = column(condition.feature).by_row;
    std::erase_if(left, [&](std::size_t row) { return !satisfies(condition, values[row]); });
  }
  return left.size();
}

std::string Distribution::share(std::size_t count) const {
  const double percent = 100.0 * static_cast<double>(count) / static_cast<double>(rows());
  if (count > 0 && percent < 0.1) return "under 0.1%";
  if (count < rows() && percent > 99.9) return "over 99.9%";
  const bool is_near_an_end = count > 0 && count < rows() && (percent < 9.95 || percent > 99);
  return fmt::format("{:.{}f}%", percent, is_near_an_end ? 1 : 0);
}

}  // namespace bbxp::page
