#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "search/leaf_masks.hpp"
#include "search/restriction.hpp"

namespace bbxp {

/// The costs of the rows that differ from one row in a single variable, on the whole model.
/// Far cheaper than a search, and a row that is nearly a witness finds many on its lines.
class Lines {
 public:
  /// Finds the row's place in the trees, for the other constructor to start from.
  Lines(const LeafMasks& masks, const Point& row);
  Lines(const Lines& start, Weights weights) : Lines(start) { weights_ = weights; }

  [[nodiscard]] const Point& point() const { return point_; }
  [[nodiscard]] bool mirrors(const Lines& other) const {
    return point_ == other.point_ &&
           std::ranges::equal(weights_, other.weights_, {}, std::negate());
  }
  /// Takes time for the variables that change.
  void move_to(const Point& point);
  void move(VariableId id, Cell cell);

  /// The row's cost with the variable in each of its cells. It must have more than one.
  std::span<const Cost> along(VariableId id);

 private:
  template <bool Wide>
  void count_blocks();
  template <bool Wide>
  void trace(const Subproblem::Variable& variable);

  const LeafMasks& masks_;
  Weights weights_;
  Point point_;
  Buffer<std::uint32_t> segments_;  // For each view, the one that the row is in.
  bool is_counted_ = false;
  Buffer<Word> once_;   // For each tree, the leaves that at least one variable blocks,
  Buffer<Word> twice_;  // and at least two.
  Cost cost_ = 0;
  Buffer<Cost> line_;
};

}  // namespace bbxp
