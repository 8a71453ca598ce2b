#include "search/coordinate_descent.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace bbxp {
namespace {

using View = Subproblem::View;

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
void CoordinateDescent::pass_view(const Subproblem& problem, std::size_t index) {
  const View& view = problem.views[index];
  const Word* const mask = problem.mask_of<Wide>(view, segments_[index]);
  for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word)
    so_far_[view.first_word + word] &= mask[word];
}

template <bool Wide>
std::uint32_t CoordinateDescent::best_cell(const Subproblem& problem,
                                           const Subproblem::Variable& variable,
                                           std::uint32_t now) {
  Cost* const line = &extra_costs_[variable.first_cell];
  const std::size_t cells = variable.cells;
  std::fill_n(line, cells, 0);
  for (std::size_t index = variable.first_view; index < variable.first_view + variable.views;
       ++index) {
    const View view = problem.views[index];
    Word* const others = &later_[Wide ? view.first_mask : index];
    for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word)
      others[word] &= so_far_[view.first_word + word];
    Cost previous = 0;
    for (std::size_t at = view.first_segment; at < view.first_segment + view.segments; ++at) {
      const Cost cost = cost_of_leaf(&problem.leaf_costs[view.first_leaf], others,
                                     problem.mask_of<Wide>(view, at), words_of<Wide>(view));
      line[problem.starts[at]] += cost - std::exchange(previous, cost);
    }
  }
  const Cost* const own = &problem.cell_costs[variable.first_cell];
  Cost trees = 0;
  Cost least = INT64_MAX;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    trees += line[cell];
    line[cell] = trees + own[cell];
    least = std::min(least, line[cell]);
  }
  for (std::size_t cell = 0; cell < cells; ++cell) line[cell] -= least;
  return line[now] == 0 ? now : std::find(line, line + cells, 0) - line;
}

template <bool Wide>
Cost CoordinateDescent::descend(const Subproblem& problem, std::span<std::uint32_t> choice) {
  make_room(later_, Wide ? problem.masks.size() : problem.views.size());
  make_room(extra_costs_, problem.cells.size());
  make_room(segments_, problem.views.size() + 1);
  const std::uint32_t count = problem.variables.size();
  for (std::uint32_t index = 0; index < count; ++index) {
    problem.find_segments(problem.variables[index], choice[index], segments_.data());
  }

  // Ends once every variable has been seen since the last move.
  for (std::uint32_t settled = 0; settled < count;) {
    so_far_ = problem.selection;
    for (std::size_t index = problem.views.size(); index-- > 0;) {
      const View& view = problem.views[index];
      for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word) {
        later_[(Wide ? view.first_mask : index) + word] = so_far_[view.first_word + word];
      }
      pass_view<Wide>(problem, index);
    }
    so_far_ = problem.selection;
    for (std::uint32_t index = 0; index < count; ++index) {
      const Subproblem::Variable& variable = problem.variables[index];
      if (settled++ < count) {
        const std::uint32_t best = best_cell<Wide>(problem, variable, choice[index]);
        if (std::exchange(choice[index], best) != best) {
          problem.find_segments(variable, best, segments_.data());
          settled = 1;
        }
      }
      for (std::size_t view = 0; view < variable.views; ++view)
        pass_view<Wide>(problem, variable.first_view + view);
    }
  }

  Cost cost = problem.constant;
  for (std::uint32_t index = 0; index < count; ++index) {
    cost += problem.cell_costs[problem.variables[index].first_cell + choice[index]];
  }
  for (const Subproblem::Tree& tree : problem.trees) {
    const Word* const leaf = &so_far_[tree.first_word];
    cost += cost_of_leaf(&problem.leaf_costs[tree.first_leaf], leaf, leaf, Wide ? tree.words() : 1);
  }
  return cost;
}

Cost CoordinateDescent::improve(const Subproblem& problem, std::span<std::uint32_t> choice) {
  return problem.wide ? descend<true>(problem, choice) : descend<false>(problem, choice);
}

}  // namespace bbxp
