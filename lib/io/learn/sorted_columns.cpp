#include "learn/sorted_columns.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "model/arithmetic.hpp"

namespace bbxp::learn {
namespace {

std::vector<Entry> sorted_entries(const DataColumn& column, const Rows& rows) {
  struct Cell {
    double value;
    std::uint32_t row;
  };
  std::vector<Cell> cells;
  cells.reserve(rows.size());
  for (const auto row : rows) {
    if (!std::isnan(column.values[row])) cells.push_back({column.values[row], row});
  }
  boost::sort::pdqsort_branchless(cells.begin(), cells.end(),
                                  [](const Cell& a, const Cell& b) { return a.value < b.value; });
  const bool is_categorical = column.feature.kind == Feature::Kind::categorical;
  std::vector<Entry> entries;
  entries.reserve(rows.size());
  for (std::uint32_t index = 0, rank = 0; index < cells.size(); ++index) {
    const auto [value, row] = cells[index];
    if (index > 0 && value != cells[index - 1].value) ++rank;
    entries.push_back({is_categorical ? static_cast<std::uint32_t>(value) : rank, row});
  }
  for (const auto row : rows) {
    if (std::isnan(column.values[row])) entries.push_back({missing_rank, row});
  }
  return entries;
}

}  // namespace

SortedColumns::SortedColumns(const Job& job, const Rows& rows)
    : data_(job.data), columns_(data_.columns.size()) {
  for_each_index(columns_.size(), 8 * columns_.size() * rows.size(), [&](std::size_t feature) {
    job.check_cancel();
    columns_[feature] = sorted_entries(data_.columns[feature], rows);
  });
}

Slice SortedColumns::slice(std::size_t feature, Extent node) const {
  const auto entries = std::span(columns_[feature]).subspan(node.begin, node.size);
  std::size_t present = entries.size();
  while (present > 0 && entries[present - 1].rank == missing_rank) --present;
  return {entries.first(present), entries.subspan(present)};
}

double SortedColumns::threshold(std::size_t feature, Extent node, std::size_t position) const {
  const std::span<const Entry> present = slice(feature, node).present;
  if (position == present.size()) return infinity;
  const std::vector<double>& values = data_.columns[feature].values;
  return threshold_between(values[present[position - 1].row], values[present[position].row]);
}

void SortedColumns::divide(Extent node, std::span<const Way> ways) {
  for_each_index(columns_.size(), columns_.size() * node.size, [&](std::size_t feature) {
    partition(std::span(columns_[feature]).subspan(node.begin, node.size), spare_.local(),
              [ways](Entry entry) { return ways[entry.row] == Way::left; });
  });
}

}  // namespace bbxp::learn
