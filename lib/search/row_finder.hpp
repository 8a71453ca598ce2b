#pragma once

#include <cstdint>
#include <vector>

#include "search/ascent.hpp"
#include "search/goal.hpp"

namespace bbxp {

/// Looks for a wanted row in a node: it starts from the cells that the bound likes best, ascends,
/// and offers the result. Every row that the goal takes lowers its ceiling or closes its slab.
class RowFinder {
 public:
  explicit RowFinder(const Forest& forest) : forest_(forest) {}

  /// Says whether the goal took a row.
  bool find(const Subproblem& problem, const Buffer<Cost>& cell_losses, Goal& goal);

 private:
  void close_along_slab(const Subproblem& problem, Slab& slab, Cost room) const;

  const Forest& forest_;
  Ascent ascent_;
  std::vector<std::uint32_t> choice_;
  Point point_;
};

}  // namespace bbxp
