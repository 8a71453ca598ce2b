#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "search/leaf_masks.hpp"

namespace bbxp {

/// A row's neighbours are the rows that differ from it in one variable. This gives their costs on
/// the whole model, for all cells of a variable at once, and far more cheaply than a search.
///
/// A leaf is *blocked* by each variable whose cell does not lead to it. Changing one variable can
/// only reach the leaves that no other variable blocks, so it is enough to count up to two.
class Neighbours {
 public:
  /// Finds the row's place in the trees, for the other constructor to start from.
  Neighbours(const LeafMasks& masks, const Point& row);
  Neighbours(const Neighbours& start, Weights weights) : Neighbours(start) { weights_ = weights; }

  [[nodiscard]] const Point& point() const { return point_; }
  /// Whether the other has the same row, and costs of the opposite sign.
  [[nodiscard]] bool mirrors(const Neighbours& other) const {
    return point_ == other.point_ &&
           std::ranges::equal(weights_, other.weights_, {}, std::negate());
  }
  /// The time is in proportion to the variables that change.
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
