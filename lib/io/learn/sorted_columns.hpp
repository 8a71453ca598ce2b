#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "learn/learner.hpp"

namespace bbxp::learn {

/// The rank of a category is its code.
struct Entry {
  std::uint32_t rank;
  std::uint32_t row;
};
inline constexpr std::uint32_t missing_rank = std::numeric_limits<std::uint32_t>::max();

/// A node's rows, in the order of one feature.
struct Slice {
  std::span<const Entry> present;
  std::span<const Entry> missing;
};

/// Where a node's rows lie: the same in every column.
struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

/// The child that a row goes to.
enum class Way : std::uint8_t { left, right, unknown };

/// The rows in the order of each feature. They are sorted once, and splits keep them so.
class SortedColumns {
 public:
  SortedColumns(const Job& job, const Rows& rows);

  [[nodiscard]] Slice slice(std::size_t feature, Extent node) const;
  /// Between the first `position` present values and the others. Infinite if there are no others.
  [[nodiscard]] double threshold(std::size_t feature, Extent node, std::size_t position) const;
  /// Moves the rows that go left to the front. Nodes may be divided in parallel.
  void divide(Extent node, std::span<const Way> ways);

 private:
  const Dataset& data_;
  std::vector<std::vector<Entry>> columns_;
  tbb::enumerable_thread_specific<std::vector<Entry>> spare_;
};

}  // namespace bbxp::learn
