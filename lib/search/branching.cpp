#include "search/branching.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace bbxp {

Cost Branching::loss(const Variable& variable, std::uint32_t cell) const {
  const std::uint32_t index = variable.first_cell + cell;
  return problem_->cell_costs[index] == impossible ? impossible : shifting_.cell_losses()[index];
}

LeafCost Branching::minimum(std::uint32_t segment) const {
  return problem_->shifts[segment] == Shifting::none ? Shifting::none
                                                     : shifting_.segment_minima()[segment];
}

bool Branching::propose(const Variable& variable, Sides conflicts, Sides losses) {
  // A side with no conflict still counts for a little, so that the other side can break the tie.
  const Cost floor = gap_ / 32 + 1;
  // A side that is all but ruled out would leave the other with nearly the whole problem.
  const Cost worse_side = std::max(losses.below, losses.above);
  const double score = static_cast<double>(conflicts.below + floor) *
                       static_cast<double>(conflicts.above + floor) *
                       static_cast<double>(std::max<Cost>(gap_ + floor - worse_side, 1));
  if (score <= score_ || worse_side == impossible) return false;
  score_ = score;
  variable_ = &variable;
  below_first_ = losses.below <= losses.above;
  return true;
}

/// Sets `sums_` to the conflicts of the cut before each cell.
void Branching::add_up_conflicts(const Variable& variable) {
  sums_.assign(variable.cells + 1, {});
  Sides* const conflicts = sums_.data();
  const std::int32_t* const starts = problem_->starts.data();
  for (const Subproblem::View& view : problem_->views_of(variable)) {
    // A side's least leaf falls as the side takes in more segments.
    const std::uint32_t last = view.first_segment + view.segments - 1;
    LeafCost below = minimum(view.first_segment);
    LeafCost above = minimum(last);
    for (std::uint32_t at = view.first_segment + 1, back = last - 1; at <= last; ++at, --back) {
      const LeafCost next_below = std::min(below, minimum(at));
      const LeafCost next_above = std::min(above, minimum(back));
      conflicts[starts[at]].below += Cost{std::exchange(below, next_below)} - next_below;
      conflicts[starts[back + 1]].above += Cost{std::exchange(above, next_above)} - next_above;
    }
  }
  for (std::uint32_t cut = 1, back = variable.cells - 1; cut < variable.cells; ++cut, --back) {
    conflicts[cut].above += conflicts[cut - 1].above;
    conflicts[back].below += conflicts[back + 1].below;
  }
}

void Branching::try_cuts(const Variable& variable) {
  add_up_conflicts(variable);
  Cost* const least_above = make_room(least_above_, variable.cells + 1);
  least_above[variable.cells] = impossible;
  for (std::uint32_t cell = variable.cells; cell-- > 0;) {
    least_above[cell] = std::min(least_above[cell + 1], loss(variable, cell));
  }
  Cost least_below = impossible;
  for (std::uint32_t cut = 1; cut < variable.cells; ++cut) {
    least_below = std::min(least_below, loss(variable, cut - 1));
    if (propose(variable, sums_[cut], {least_below, least_above[cut]})) cut_ = cut;
  }
}

/// How differently the trees rate each cell and the cell `from`.
void Branching::measure_distances(const Variable& variable, std::uint32_t from,
                                  Buffer<Cost>& distances) {
  problem_->find_segments(variable, from, make_room(segments_, problem_->views.size() + 1));
  distances.assign(variable.cells, 0);
  for (std::uint32_t index = variable.first_view; index < variable.first_view + variable.views;
       ++index) {
    const Subproblem::View& view = problem_->views[index];
    const Cost own = minimum(segments_[index]);
    Cost previous = 0;
    for (std::uint32_t at = view.first_segment; at < view.first_segment + view.segments; ++at) {
      const Cost distance = std::abs(minimum(at) - own);
      distances[problem_->starts[at]] += distance - std::exchange(previous, distance);
    }
  }
  std::partial_sum(distances.begin(), distances.end(), distances.begin());
}

/// Categories have no order to cut, so each joins the best one or that one's strongest rival.
void Branching::try_clusters(const Variable& variable) {
  const auto loss_in = [&](std::uint32_t cell) { return loss(variable, cell); };
  const auto cell_of_least = [&](auto measure) {
    std::uint32_t least = 0;
    for (std::uint32_t cell = 1; cell < variable.cells; ++cell)
      least = measure(cell) < measure(least) ? cell : least;
    return least;
  };
  const auto weakness = [&](std::uint32_t cell) {
    return static_cast<double>(from_best_[cell]) * static_cast<double>(loss_in(cell) - gap_ - 1);
  };
  measure_distances(variable, cell_of_least(loss_in), from_best_);
  measure_distances(variable, cell_of_least(weakness), from_rival_);
  const auto is_above = [&](std::uint32_t cell) { return from_rival_[cell] < from_best_[cell]; };

  // `sums_` counts the cells of each side that come before each cell.
  sums_.assign(1, {});
  Sides losses{impossible, impossible};
  for (std::uint32_t cell = 0; cell < variable.cells; ++cell) {
    const auto side = is_above(cell) ? &Sides::above : &Sides::below;
    sums_.push_back(Sides(sums_.back()));
    sums_.back().*side += loss_in(cell) == impossible ? 0 : 1;
    losses.*side = std::min(losses.*side, loss_in(cell));
  }
  Sides conflicts;
  for (const Subproblem::View& view : problem_->views_of(variable)) {
    Sides least{impossible, impossible};
    for (std::uint32_t at = view.first_segment; at < view.first_segment + view.segments; ++at) {
      const Sides before = sums_[problem_->starts[at]];
      const Sides through = sums_[problem_->ends[at]];
      least.below = std::min(least.below, through.below > before.below ? minimum(at) : impossible);
      least.above = std::min(least.above, through.above > before.above ? minimum(at) : impossible);
    }
    conflicts.below += std::max<Cost>(least.below - least.above, 0);
    conflicts.above += std::max<Cost>(least.above - least.below, 0);
  }
  if (!propose(variable, conflicts, losses)) return;
  cut_ = 0;
  is_above_.clear();
  for (std::uint32_t cell = 0; cell < variable.cells; ++cell)
    is_above_.push_back(is_above(cell) ? 1 : 0);
}

bool Branching::split(const Subproblem& problem, Cost gap, Box& first, Box& second) {
  problem_ = &problem;
  gap_ = gap;
  score_ = 0;
  for (const Variable& variable : problem.variables) {
    try_cuts(variable);
    const bool has_categories =
        variable.id < forest_.categorical.size() && forest_.categorical[variable.id];
    if (has_categories && variable.cells > 2 && variable.views > 1) try_clusters(variable);
  }
  if (score_ == 0) return false;
  first = second = problem.box;
  for (std::uint32_t cell = 0; cell < variable_->cells; ++cell) {
    const bool above = cut_ > 0 ? cell >= cut_ : is_above_[cell] != 0;
    (above == below_first_ ? first : second).remove(problem.cells[variable_->first_cell + cell]);
  }
  return true;
}

}  // namespace bbxp
