#include "search/neighbours.hpp"

#include <bit>
#include <utility>

namespace bbxp {

// Selectors are left free. The extra leaf of a piece is its last, so it is taken only when the
// piece has no other.

Neighbours::Neighbours(const LeafMasks& masks, const Point& row)
    : masks_(masks), point_(row.size(), -1) {
  make_room(segments_, masks_.whole().views.size() + 1);
  move_to(row);
}

void Neighbours::move_to(const Point& point) {
  for (VariableId id = 0; id < point.size(); ++id) move(id, point[id]);
}

void Neighbours::move(VariableId id, Cell cell) {
  if (std::exchange(point_[id], cell) == cell) return;
  if (const Subproblem::Variable* variable = masks_.whole().find(id)) {
    masks_.whole().find_segments(*variable, cell - masks_.forest().variables[id].first,
                                 segments_.data());
    is_counted_ = false;
  }
}

template <bool Wide>
void Neighbours::count_blocks() {
  const Subproblem& whole = masks_.whole();
  once_.assign(whole.selection.size(), 0);
  twice_.assign(whole.selection.size(), 0);
  for (const Subproblem::Variable& variable : whole.variables) {
    if (variable.id >= point_.size()) break;
    for (std::size_t index = variable.first_view; index < variable.first_view + variable.views;
         ++index) {
      const Subproblem::View& view = whole.views[index];
      const Word* const mask = whole.mask_of<Wide>(view, segments_[index]);
      for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word) {
        twice_[view.first_word + word] |= once_[view.first_word + word] & ~mask[word];
        once_[view.first_word + word] |= ~mask[word];
      }
    }
  }
  cost_ = 0;
  for (const Subproblem::Tree& tree : whole.trees) {
    std::uint32_t word = 0;
    while (Wide && ~once_[tree.first_word + word] == 0) ++word;
    cost_ +=
        weights_[tree.output] * whole.leaf_costs[tree.first_leaf + 64 * word +
                                                 std::countr_one(once_[tree.first_word + word])];
  }
}

template <bool Wide>
void Neighbours::trace(const Subproblem::Variable& variable) {
  const Subproblem& whole = masks_.whole();
  if (!std::exchange(is_counted_, true)) count_blocks<Wide>();
  for (std::size_t index = variable.first_view; index < variable.first_view + variable.views;
       ++index) {
    const Subproblem::View view = whole.views[index];
    const std::int8_t weight = weights_[whole.trees[view.tree].output];
    if (weight == 0) continue;
    const Word* const own = whole.mask_of<Wide>(view, segments_[index]);
    Cost previous = 0;
    for (std::uint32_t at = view.first_segment; at < view.first_segment + view.segments; ++at) {
      const Word* const mask = whole.mask_of<Wide>(view, at);
      // The first leaf that this segment allows and that no other variable blocks.
      std::uint32_t word = 0;
      const auto reached = [&] {
        return mask[word] & ~twice_[view.first_word + word] &
               ~(once_[view.first_word + word] & own[word]);
      };
      while (Wide && reached() == 0) ++word;
      const Cost cost =
          weight * whole.leaf_costs[view.first_leaf + 64 * word + std::countr_zero(reached())];
      line_[whole.starts[at]] += cost - std::exchange(previous, cost);
    }
  }
}

std::span<const Cost> Neighbours::along(VariableId id) {
  const Subproblem& whole = masks_.whole();
  const CellRange cells = masks_.forest().variables[id];
  const Subproblem::Variable* const found = whole.find(id);
  const Subproblem::Variable variable = found != nullptr ? *found : Subproblem::Variable{};
  line_.assign(cells.size(), 0);
  whole.wide ? trace<true>(variable) : trace<false>(variable);
  for (Cell cell = 1; cell < cells.size(); ++cell) line_[cell] += line_[cell - 1];
  const Cost rest = cost_ - line_[point_[id] - cells.first];
  for (Cost& cost : line_) cost += rest;
  return {line_.data(), line_.size()};
}

}  // namespace bbxp
