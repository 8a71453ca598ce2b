#include "search/primal_heuristic.hpp"

namespace bbxp {
namespace {

/// The same row, with the extension's variable in other cells, is often a witness there too.
void close_neighbours(const CoordinateDescent& descent, const Subproblem& problem,
                      const Forest& forest, Extension& extension, Cost slack) {
  const auto close = [&](CellRange cells) {
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (problem.box.contains(cell)) extension.close(cell);
    }
  };
  const Subproblem::Variable* const variable = problem.find(extension.variable());
  if (variable == nullptr) return close(forest.variables[extension.variable()]);
  for (std::uint32_t cell = variable->first_cell; cell < variable->first_cell + variable->cells;
       ++cell) {
    if (descent.extra_cost(cell) <= slack) close(problem.cells[cell]);
  }
}

}  // namespace

bool offer_good_row(NodeProcessor& node, const Subproblem& problem, const Forest& forest,
                    Goal& goal, Point& point) {
  const Cost cost = node.descend(problem);
  if (cost > goal.cutoff()) return false;

  forest.first_point(problem.box, point);
  for (std::size_t index = 0; const Subproblem::Variable& variable : problem.variables) {
    if (variable.id >= point.size()) break;  // The rest are selectors.
    point[variable.id] =
        problem.box.first_in(problem.cells[variable.first_cell + node.choice()[index++]]);
  }
  if (!goal.offer(point, cost)) return false;
  if (goal.extension() != nullptr && cost <= goal.certain())
    close_neighbours(node.descent(), problem, forest, *goal.extension(), goal.certain() - cost);
  return true;
}

}  // namespace bbxp
