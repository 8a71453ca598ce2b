#include "search/tree_bound.hpp"

#include <algorithm>
#include <bit>

namespace bbxp {
namespace {

Cost least_leaf(const Subproblem& problem, const Subproblem::Tree& tree, const Word* mask) {
  Cost least = impossible;
  for (std::uint32_t word = 0; word < tree.words(); ++word) {
    const LeafCost* const costs = &problem.leaf_costs[tree.first_leaf + 64 * word];
    for (Word rest = mask[word] & problem.selection[tree.first_word + word]; rest != 0;
         rest &= rest - 1) {
      least = std::min<Cost>(least, costs[std::countr_zero(rest)]);
    }
  }
  return least;
}

Cost least_cell(const Subproblem& problem, const Subproblem::Variable& variable) {
  const Cost* const costs = &problem.cell_costs[variable.first_cell];
  return *std::min_element(costs, costs + variable.cells);
}

}  // namespace

Cost TreeBound::tighten(Subproblem& problem, Cost ceiling) {
  Cost bound = problem.constant;
  tree_minima_.clear();
  for (const Subproblem::Tree& tree : problem.trees) {
    tree_minima_.push_back(least_leaf(problem, tree, &problem.selection[tree.first_word]));
    bound += tree_minima_.back();
  }
  for (const auto& variable : problem.variables) bound += least_cell(problem, variable);
  if (bound > ceiling) return bound;

  // A row pays the bound plus what its leaf, or its cell, loses.
  const Cost gap = ceiling - bound;
  for (std::size_t index = 0; index < problem.trees.size(); ++index) {
    const Subproblem::Tree& tree = problem.trees[index];
    for (std::uint32_t leaf = 0; leaf < tree.leaves; ++leaf) {
      const bool too_dear = problem.leaf_costs[tree.first_leaf + leaf] - tree_minima_[index] > gap;
      problem.selection[tree.first_word + leaf / 64] &= ~(Word{too_dear} << (leaf % 64));
    }
  }
  make_room(segment_losses_, problem.segments.size());
  cell_losses_.assign(problem.cells.size(), 0);
  for (const auto& variable : problem.variables) {
    Cost* const losses = &cell_losses_[variable.first_cell];
    for (const Subproblem::View& view : problem.views_of(variable)) {
      const Subproblem::Tree& tree = problem.trees[view.tree];
      Cost previous = 0;
      for (std::uint32_t at = 0; at < view.segments; ++at) {
        const Word* const mask = &problem.masks[view.first_mask + at * tree.words()];
        const Cost loss = least_leaf(problem, tree, mask) - tree_minima_[view.tree];
        segment_losses_[view.first_segment + at] = loss;
        losses[problem.segments[view.first_segment + at].first] += loss - previous;
        previous = loss;
      }
    }
    Cost trees = -least_cell(problem, variable);
    for (std::uint32_t cell = 0; cell < variable.cells; ++cell) {
      trees += losses[cell];
      losses[cell] = trees + problem.cell_costs[variable.first_cell + cell];
      if (losses[cell] > gap) problem.rule_out_cell(variable.first_cell + cell);
    }
    if (!problem.box.meets(problem.span_of(variable))) return impossible;
  }
  return bound;
}

}  // namespace bbxp
