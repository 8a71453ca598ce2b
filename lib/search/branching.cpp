#include "search/branching.hpp"

#include <algorithm>

namespace bbxp {

bool Branching::split(const Subproblem& problem, const TreeBound& bound, Cost gap, Box& first,
                      Box& second) {
  double best_score = 0;
  CellRange lower;
  CellRange upper;
  bool lower_first = true;
  for (const Subproblem::Variable& variable : problem.variables) {
    // below_[c] is for the cells up to c, and above_[c] for those from c on.
    below_.assign(variable.cells + 1, 0);
    above_.assign(variable.cells + 1, 0);
    for (const Subproblem::View& view : problem.views_of(variable)) {
      const Subproblem::Segment* const segments = &problem.segments[view.first_segment];
      const Cost* const losses = &bound.segment_losses()[view.first_segment];
      Cost from_left = impossible;
      Cost from_right = impossible;
      for (std::uint32_t at = 0, back = view.segments - 1; at < view.segments; ++at, --back) {
        from_left = std::min(from_left, losses[at]);
        below_[segments[at].first] += from_left;
        below_[segments[at].end] -= from_left;
        from_right = std::min(from_right, losses[back]);
        above_[segments[back].first] += from_right;
        above_[segments[back].end] -= from_right;
      }
    }
    const Cost* const costs = &problem.cell_costs[variable.first_cell];
    const Cost least = *std::min_element(costs, costs + variable.cells);
    for (std::uint32_t cell = 1; cell < variable.cells; ++cell) {
      below_[cell] += below_[cell - 1];
      above_[cell] += above_[cell - 1];
    }
    Cost own = impossible;
    for (std::uint32_t cell = variable.cells; cell-- > 0;) {
      own = std::min(own, costs[cell]);
      above_[cell] = own == impossible ? -1 : above_[cell] + own - least;
    }
    own = impossible;
    for (std::uint32_t cut = 1; cut < variable.cells; ++cut) {
      own = std::min(own, costs[cut - 1]);
      if (own == impossible || above_[cut] < 0) continue;
      const Cost below = below_[cut - 1] + own - least;
      const auto weigh = [&](Cost loss) { return std::min(loss, gap) + gap / 1000.0 + 1; };
      const double score = weigh(below) * weigh(above_[cut]);
      if (score <= best_score) continue;
      best_score = score;
      const Cell middle = problem.cells[variable.first_cell + cut].first;
      lower = {problem.span_of(variable).first, middle};
      upper = {middle, problem.span_of(variable).end};
      lower_first = below <= above_[cut];
    }
  }
  if (best_score == 0) return false;
  first = second = problem.box;
  first.remove(lower_first ? upper : lower);
  second.remove(lower_first ? lower : upper);
  return true;
}

}  // namespace bbxp
