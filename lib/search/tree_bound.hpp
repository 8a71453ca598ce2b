#pragma once

#include "search/subproblem.hpp"

namespace bbxp {

/// Bounds the cost by the sum of each tree's least leaf, and propagates what that rules out.
class TreeBound {
 public:
  /// Deletes the leaves and cells that no row within the ceiling uses. Returns the bound.
  Cost tighten(Subproblem& problem, Cost ceiling);

  /// What a tree loses against its best leaf if its variable falls in this segment.
  [[nodiscard]] const Buffer<Cost>& segment_losses() const { return segment_losses_; }
  /// What all trees lose together in this cell.
  [[nodiscard]] const Buffer<Cost>& cell_losses() const { return cell_losses_; }

 private:
  Buffer<Cost> tree_minima_;
  Buffer<Cost> segment_losses_;
  Buffer<Cost> cell_losses_;
};

}  // namespace bbxp
