#include "search/invariants.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "search/coordinate_descent.hpp"
#include "search/dual_bound.hpp"

namespace bbxp {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(std::string("an invariant of the search is broken: ") + what);
}

bool has_leaf(const Word* mask, std::uint32_t leaf) {
  return (mask[leaf / 64] >> (leaf % 64) & 1) != 0;
}

/// Calls `visit(view, segment)` for the segment of each view that holds a variable's cell.
template <class Visit>
void for_each_segment(const Subproblem& problem, const Subproblem::Variable& variable,
                      std::uint32_t cell, Visit visit) {
  for (const Subproblem::View& view : problem.views_of(variable)) {
    const std::int32_t* const ends = &problem.ends[view.first_segment];
    const auto at = std::upper_bound(ends, ends + view.segments, static_cast<int>(cell)) - ends;
    require(at < view.segments, "segments cover their variable");
    visit(view, view.first_segment + at);
  }
}

/// `impossible` if the row has been deleted.
Cost cost_of_row(const Subproblem& problem, const std::vector<std::uint32_t>& row,
                 Weights weights = {}) {
  Cost cost = problem.constant;
  Buffer<Word> leaves = problem.selection;
  for (std::size_t index = 0; const Subproblem::Variable& variable : problem.variables) {
    const std::uint32_t cell = row[index++];
    cost += problem.cell_costs[variable.first_cell + cell];
    for_each_segment(problem, variable, cell, [&](const auto& view, std::size_t segment) {
      for (std::uint32_t word = 0; word < words_of<true>(view); ++word)
        leaves[view.first_word + word] &= problem.mask_of<true>(view, segment)[word];
    });
  }
  for (const Subproblem::Tree& tree : problem.trees) {
    const int weight = weights.empty() ? 1 : weights[tree.output];
    if (weight == 0) continue;
    Cost own = impossible;
    for (std::uint32_t leaf = 0; leaf < tree.leaves; ++leaf) {
      if (!has_leaf(&leaves[tree.first_word], leaf)) continue;
      require(own == impossible, "a row has one leaf in a tree");
      own = weight * Cost{problem.leaf_costs[tree.first_leaf + leaf]};
    }
    cost += own;
  }
  return cost > impossible / 2 ? impossible : cost;
}

/// The least shift among the view's segments that allow the leaf.
Cost least_shift(const Subproblem& problem, const Subproblem::View& view, std::uint32_t leaf) {
  Cost least = impossible;
  for (std::uint32_t at = view.first_segment; at < view.first_segment + view.segments; ++at) {
    if (has_leaf(problem.mask_of<true>(view, at), leaf))
      least = std::min<Cost>(least, problem.shifts[at]);
  }
  return least;
}

/// The right side of the inequality in DualBound.
Cost bound_of_shifts(const Subproblem& problem) {
  Cost bound = problem.constant;
  for (const Subproblem::Variable& variable : problem.variables) {
    Cost least = impossible;
    for (std::uint32_t cell = 0; cell < variable.cells; ++cell) {
      Cost cost = problem.cell_costs[variable.first_cell + cell];
      if (cost == impossible) continue;
      for_each_segment(problem, variable, cell,
                       [&](const auto&, std::size_t segment) { cost -= problem.shifts[segment]; });
      least = std::min(least, cost);
    }
    bound += least;
  }
  std::vector<Cost> adjusted(problem.leaf_costs.begin(), problem.leaf_costs.end());
  for (const Subproblem::View& view : problem.views) {
    for (std::uint32_t leaf = 0; leaf < view.leaves; ++leaf)
      adjusted[view.first_leaf + leaf] += least_shift(problem, view, leaf);
  }
  for (const Subproblem::Tree& tree : problem.trees) {
    Cost least = impossible;
    for (std::uint32_t leaf = 0; leaf < tree.leaves; ++leaf) {
      if (!has_leaf(&problem.selection[tree.first_word], leaf)) continue;
      require(std::abs(adjusted[tree.first_leaf + leaf]) < DualBound::none, "no shift overflows");
      least = std::min(least, adjusted[tree.first_leaf + leaf]);
    }
    bound += least;
  }
  return bound;
}

}  // namespace

void check_restriction(const Subproblem& parent, const Subproblem& child, Weights weights) {
  for (std::size_t cell = 0; cell < child.cells.size(); ++cell) {
    require(child.cell_costs[cell] == impossible || child.box.meets(child.cells[cell]),
            "cells are in the box");
  }
  for (const Subproblem::View& view : child.views) {
    for (std::uint32_t leaf = 0; leaf < view.leaves; ++leaf)
      require(least_shift(child, view, leaf) != impossible, "the box allows each selected leaf");
  }
  // Three corners of the box: the lowest, the highest, and one of each in turn.
  for (const unsigned pattern : {0b00U, 0b11U, 0b01U}) {
    std::vector<std::uint32_t> outer;
    std::vector<std::uint32_t> inner;
    for (const Subproblem::Variable& variable : parent.variables) {
      const CellRange hull = child.box.hull(parent.span_of(variable));
      if (hull.size() == 0) return;
      const Cell cell = (pattern >> variable.id % 2 & 1) != 0 ? hull.end - 1 : hull.first;
      outer.push_back(parent.cell_holding(variable, cell));
      if (const auto* kept = child.find(variable.id))
        inner.push_back(child.cell_holding(*kept, cell));
    }
    require(cost_of_row(parent, outer, weights) == cost_of_row(child, inner),
            "a restriction keeps each row's cost");
  }
}

void SweepCheck::find_row() {
  row_.assign(problem_.variables.size(), 0);
  CoordinateDescent().improve(problem_, row_);
  cost_ = cost_of_row(problem_, row_);
}

void SweepCheck::check(Cost bound) const {
  if (cost_ <= limit_) {
    require(bound <= cost_, "a bound never passes a row's cost");
    require(cost_of_row(problem_, row_) == cost_, "no row within the cutoff is deleted");
  }
  // A sweep that passes the limit stops before it has handed the shifts back.
  require(bound > limit_ || bound <= bound_of_shifts(problem_), "the shifts cancel");
}

}  // namespace bbxp
