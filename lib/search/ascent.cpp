#include "search/ascent.hpp"

#include <algorithm>
#include <bit>

namespace bbxp {
namespace {

using View = Subproblem::View;

template <bool Wide>
void keep_allowed(const Subproblem& problem, const View& view, std::uint32_t cell, Word* leaves) {
  const TreeWords<Wide> words(problem, view.tree);
  const Subproblem::Segment* const segments = &problem.segments[view.first_segment];
  std::uint32_t at = 0;
  while (segments[at].end <= cell) ++at;
  const Word* const mask = &problem.masks[view.first_mask + at * words.count];
  for (std::uint32_t word = 0; word < words.count; ++word) leaves[words.first + word] &= mask[word];
}

/// The cost of the one leaf that is in both masks.
Cost cost_of_leaf(const LeafCost* costs, const Word* first, const Word* second,
                  std::uint32_t words) {
  for (std::uint32_t word = 0; word < words; ++word) {
    if (const Word leaf = first[word] & second[word])
      return costs[64 * word + std::countr_zero(leaf)];
  }
  return impossible;
}

}  // namespace

template <bool Wide>
Cost Ascent::climb(const Subproblem& problem, std::span<std::uint32_t> choice) {
  const auto later_than = [&](const View& view) {
    return &later_[Wide ? view.first_mask : &view - problem.views.data()];
  };
  const auto costs_of = [&](std::uint32_t tree) {
    return &problem.leaf_costs[problem.trees[tree].first_leaf];
  };
  make_room(later_, Wide ? problem.masks.size() : problem.views.size());
  make_room(extra_costs_, problem.cells.size() + 1);
  const std::uint32_t count = problem.variables.size();

  // Ends once every variable has been seen since the last move.
  for (std::uint32_t settled = 0; settled < count;) {
    so_far_ = problem.selection;
    for (std::uint32_t index = count; index-- > 0;) {
      for (const View& view : problem.views_of(problem.variables[index])) {
        const TreeWords<Wide> words(problem, view.tree);
        std::copy_n(&so_far_[words.first], words.count, later_than(view));
        keep_allowed<Wide>(problem, view, choice[index], so_far_.data());
      }
    }
    so_far_ = problem.selection;
    for (std::uint32_t index = 0; index < count; ++index) {
      const Subproblem::Variable& variable = problem.variables[index];
      if (settled < count) {
        Cost* const line = &extra_costs_[variable.first_cell];
        std::fill_n(line, variable.cells, 0);
        for (const View& view : problem.views_of(variable)) {
          const TreeWords<Wide> words(problem, view.tree);
          Word* const others = later_than(view);
          for (std::uint32_t word = 0; word < words.count; ++word)
            others[word] &= so_far_[words.first + word];
          Cost previous = 0;
          for (std::uint32_t at = 0; at < view.segments; ++at) {
            const Cost cost =
                cost_of_leaf(costs_of(view.tree), others,
                             &problem.masks[view.first_mask + at * words.count], words.count);
            line[problem.segments[view.first_segment + at].first] += cost - previous;
            previous = cost;
          }
        }
        Cost trees = 0;
        for (std::uint32_t cell = 0; cell < variable.cells; ++cell) {
          trees += line[cell];
          line[cell] = trees + problem.cell_costs[variable.first_cell + cell];
        }
        const Cost* const best = std::min_element(line, line + variable.cells);
        if (*best < line[choice[index]]) {
          choice[index] = best - line;
          settled = 0;
        }
        ++settled;
        const Cost least = *best;
        for (std::uint32_t cell = 0; cell < variable.cells; ++cell) line[cell] -= least;
      }
      for (const View& view : problem.views_of(variable)) {
        keep_allowed<Wide>(problem, view, choice[index], so_far_.data());
      }
    }
  }

  Cost cost = problem.constant;
  for (std::uint32_t index = 0; index < count; ++index) {
    cost += problem.cell_costs[problem.variables[index].first_cell + choice[index]];
  }
  for (std::uint32_t tree = 0; tree < problem.trees.size(); ++tree) {
    const TreeWords<Wide> words(problem, tree);
    cost += cost_of_leaf(costs_of(tree), &so_far_[words.first], &so_far_[words.first], words.count);
  }
  return cost;
}

Cost Ascent::improve(const Subproblem& problem, std::span<std::uint32_t> choice) {
  return problem.wide ? climb<true>(problem, choice) : climb<false>(problem, choice);
}

}  // namespace bbxp
