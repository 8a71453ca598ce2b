#include "search/row_finder.hpp"

#include <algorithm>

namespace bbxp {

bool RowFinder::find(const Subproblem& problem, const Buffer<Cost>& cell_losses, Goal& goal) {
  choice_.clear();
  for (const Subproblem::Variable& variable : problem.variables) {
    const Cost* const losses = &cell_losses[variable.first_cell];
    choice_.push_back(std::min_element(losses, losses + variable.cells) - losses);
  }
  const Cost cost = ascent_.improve(problem, choice_);
  if (cost > goal.ceiling()) return false;

  forest_.first_point(problem.box, point_);
  for (std::size_t index = 0; index < choice_.size(); ++index) {
    const Subproblem::Variable& variable = problem.variables[index];
    if (variable.id >= point_.size()) break;  // The rest are selectors.
    point_[variable.id] = problem.box.first_in(problem.cells[variable.first_cell + choice_[index]]);
  }
  if (!goal.offer(point_, cost)) return false;
  if (goal.slab() != nullptr && cost <= goal.certain())
    close_along_slab(problem, *goal.slab(), goal.certain() - cost);
  return true;
}

/// The same row, moved along the slab, is often a witness in many more of its cells.
void RowFinder::close_along_slab(const Subproblem& problem, Slab& slab, Cost room) const {
  const auto close = [&](CellRange cells) {
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (problem.box.contains(cell)) slab.close(cell);
    }
  };
  const Subproblem::Variable* const variable = problem.find(slab.variable());
  if (variable == nullptr) return close(forest_.variables[slab.variable()]);
  for (std::uint32_t cell = variable->first_cell; cell < variable->first_cell + variable->cells;
       ++cell) {
    if (ascent_.extra_cost(cell) <= room) close(problem.cells[cell]);
  }
}

}  // namespace bbxp
