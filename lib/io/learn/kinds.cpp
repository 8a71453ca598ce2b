#include "learn/kinds.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "model/usage.hpp"
#include "text/numbers.hpp"
#include "text/sorting.hpp"

namespace bbxp::learn {

std::size_t count_distinct(const DataColumn& column, std::size_t most) {
  std::unordered_set<double> seen;
  for (const double value : column.values) {
    if (!std::isnan(value)) seen.insert(value);
    if (seen.size() > most) break;
  }
  return seen.size();
}

bool holds_whole_numbers(const DataColumn& column) {
  return std::ranges::none_of(column.values,
                              [](double value) { return value > std::floor(value); });
}

// A count that is seldom above 0 may hold only 0 and 1 by chance, and must still take a 2 later.
bool holds_flags(const std::vector<double>& values) {
  constexpr std::ptrdiff_t telling_rows = 10;
  const auto is_flag = [](double value) { return value == 0 || value == 1 || std::isnan(value); };
  return std::ranges::all_of(values, is_flag) &&
         std::min(std::ranges::count(values, 0), std::ranges::count(values, 1)) >= telling_rows;
}

bool holds_two_classes(const DataColumn& target) {
  const auto is_code = [](double value) { return !(std::abs(value) > 2); };
  return holds_whole_numbers(target) && count_distinct(target, 2) == 2 &&
         std::ranges::all_of(target.values, is_code);
}

void make_categorical(DataColumn& column) {
  std::vector<double> distinct = column.values;
  std::erase_if(distinct, [](double value) { return std::isnan(value); });
  sort_unique(distinct);
  column.feature.kind = Feature::Kind::categorical;
  column.feature.label_type = LabelType::number;
  for (const double value : distinct) column.feature.labels.push_back(shortest(value + 0.0));
  for (double& value : column.values) {
    if (std::isnan(value)) continue;
    value = static_cast<double>(std::ranges::lower_bound(distinct, value) - distinct.begin());
  }
}

void reserve_code(DataColumn& column, std::optional<double> missing) {
  std::vector<std::string>& labels = column.feature.labels;
  const double code = missing.value_or(-1);
  if (!is_code_of(column.feature, code)) return;
  labels.insert(labels.begin() + static_cast<std::ptrdiff_t>(code), shortest(code + 0.0));
  for (double& value : column.values) {
    if (value >= code) ++value;
  }
}

}  // namespace bbxp::learn
