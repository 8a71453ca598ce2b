#include "search/restriction.hpp"

#include <algorithm>
#include <bit>

namespace bbxp {
namespace {

using State = Restriction::State;
using Variable = Subproblem::Variable;
using View = Subproblem::View;

/// The bits of `word` that `keep` marks, moved together.
Word extract_bits(Word word, Word keep) {
  Word packed = 0;
  for (Word bit = 1; keep != 0; keep &= keep - 1, bit <<= 1)
    packed |= (word & keep & -keep) ? bit : 0;
  return packed;
}

template <bool Wide>
class Restrictor {
 public:
  explicit Restrictor(State& state) : state_(state), parent_(*state.parent) {}

  void narrow(std::uint32_t index) {
    const Variable& variable = parent_.variables[index];
    std::uint32_t* const ranks = ranks_of(index);
    const CellRange* const cells = &parent_.cells[variable.first_cell];
    std::uint32_t left = 0;
    for (std::uint32_t cell = 0; cell < variable.cells; ++cell) {
      ranks[cell] = left;
      left += state_.box.meets(cells[cell]) ? 1 : 0;
    }
    ranks[variable.cells] = left;

    for (const View& view : parent_.views_of(variable)) {
      const TreeWords<Wide> words(parent_, view.tree);
      const Subproblem::Segment* const segments = &parent_.segments[view.first_segment];
      for (std::uint32_t word = 0; word < words.count; ++word) {
        const Word* const masks = &parent_.masks[view.first_mask + word];
        Word somewhere = 0;
        Word everywhere = ~Word{0};
        for (std::uint32_t at = 0; at < view.segments; ++at) {
          const Word gone = Word{ranks[segments[at].first] != ranks[segments[at].end]} - 1;
          somewhere |= masks[at * words.count] & ~gone;
          everywhere &= masks[at * words.count] | gone;
        }
        state_.somewhere[slot(view) + word] = somewhere;
        state_.everywhere[slot(view) + word] = everywhere;
      }
    }
  }

  bool build(Subproblem& child, Weights weights) {
    weights_ = weights;
    child.box = state_.box;
    child.constant = parent_.constant;
    if (!select_leaves() || !pack_trees(child)) return false;
    child.variables.clear();
    make_room(child.cells, parent_.cells.size());
    make_room(child.cell_costs, parent_.cells.size());
    make_room(child.views, parent_.views.size());
    make_room(child.segments, parent_.segments.size());
    make_room(child.masks, parent_.masks.size());
    for (std::uint32_t index = 0; index < parent_.variables.size(); ++index) {
      if (!pack_variable(index, child)) return false;
    }
    make_room(child.cells, cells_);
    make_room(child.cell_costs, cells_);
    make_room(child.views, views_);
    make_room(child.segments, segments_);
    make_room(child.masks, masks_);
    return true;
  }

 private:
  static constexpr std::uint32_t folded = -1;

  [[nodiscard]] std::size_t slot(const View& view) const {
    return Wide ? view.first_mask : &view - parent_.views.data();
  }
  [[nodiscard]] std::uint32_t* ranks_of(std::uint32_t index) const {
    return &state_.ranks[parent_.variables[index].first_cell + index];
  }
  [[nodiscard]] std::uint32_t cells_left(std::uint32_t index) const {
    return ranks_of(index)[parent_.variables[index].cells];
  }
  [[nodiscard]] int weight_of(std::uint32_t tree) const {
    return weights_.empty() ? 1 : weights_[parent_.trees[tree].output];
  }

  /// Whether the view's cells still differ in the leaves that they allow.
  [[nodiscard]] bool is_open(const View& view) const {
    const TreeWords<Wide> words(parent_, view.tree);
    Word differing = 0;
    for (std::uint32_t word = 0; word < words.count; ++word) {
      differing |= state_.selection[words.first + word] & ~state_.everywhere[slot(view) + word];
    }
    return differing != 0;
  }

  bool select_leaves() {
    state_.selection = parent_.selection;
    for (const View& view : parent_.views) {
      const TreeWords<Wide> words(parent_, view.tree);
      for (std::uint32_t word = 0; word < words.count; ++word) {
        state_.selection[words.first + word] &= state_.somewhere[slot(view) + word];
      }
    }
    state_.open_views.assign(parent_.trees.size(), 0);
    for (std::uint32_t index = 0; index < parent_.variables.size(); ++index) {
      if (cells_left(index) == 0) return false;
      if (cells_left(index) == 1) continue;
      for (const View& view : parent_.views_of(parent_.variables[index])) {
        state_.open_views[view.tree] += is_open(view) ? 1 : 0;
      }
    }
    return true;
  }

  /// The cost of the tree's one leaf that the mask allows.
  [[nodiscard]] Cost cost_under(std::uint32_t tree, const Word* mask) const {
    const TreeWords<Wide> words(parent_, tree);
    for (std::uint32_t word = 0; word < words.count; ++word) {
      if (const Word leaves = mask[word] & state_.selection[words.first + word]) {
        const std::uint32_t leaf = 64 * word + std::countr_zero(leaves);
        return weight_of(tree) * parent_.leaf_costs[parent_.trees[tree].first_leaf + leaf];
      }
    }
    return impossible;
  }

  bool pack_trees(Subproblem& child) {
    make_room(state_.new_index, parent_.trees.size());
    LeafCost* const costs = make_room(child.leaf_costs, parent_.leaf_costs.size());
    child.trees.clear();
    child.selection.clear();
    child.wide = false;
    std::uint32_t first_leaf = 0;
    for (std::uint32_t index = 0; index < parent_.trees.size(); ++index) {
      const Subproblem::Tree& tree = parent_.trees[index];
      const TreeWords<Wide> words(parent_, index);
      const int weight = weight_of(index);
      state_.new_index[index] = folded;
      if (weight == 0) {
        std::fill_n(&state_.selection[words.first], words.count, 0);
      } else if (state_.open_views[index] == 0) {
        const Cost cost = cost_under(index, &state_.selection[words.first]);
        if (cost == impossible) return false;
        child.constant += cost;
      } else if (state_.open_views[index] > 1) {
        std::uint32_t leaves = 0;
        for (std::uint32_t word = 0; word < words.count; ++word) {
          const LeafCost* const from = &parent_.leaf_costs[tree.first_leaf + 64 * word];
          for (Word rest = state_.selection[words.first + word]; rest != 0; rest &= rest - 1) {
            costs[first_leaf + leaves++] = weight * from[std::countr_zero(rest)];
          }
        }
        std::fill(costs + first_leaf + leaves, costs + first_leaf + padded(leaves), 0);
        state_.new_index[index] = child.trees.size();
        child.trees.push_back(
            {first_leaf, leaves, static_cast<std::uint32_t>(child.selection.size()), tree.output});
        for (std::uint32_t leaf = 0; leaf < leaves; leaf += 64) {
          child.selection.push_back(first_bits(leaves - leaf));
        }
        child.wide = child.wide || leaves > 64;
        first_leaf += padded(leaves);
      }
    }
    make_room(child.leaf_costs, first_leaf);
    return true;
  }

  void fold_view(const View& view, const std::uint32_t* ranks) {
    const TreeWords<Wide> words(parent_, view.tree);
    for (std::uint32_t at = 0; at < view.segments; ++at) {
      const auto [first, end] = parent_.segments[view.first_segment + at];
      if (ranks[first] == ranks[end]) continue;
      const Cost cost = cost_under(view.tree, &parent_.masks[view.first_mask + at * words.count]);
      state_.cost_steps[ranks[first]] += cost;
      state_.cost_steps[ranks[end]] -= cost;
    }
  }

  void pack_mask(const Word* mask, TreeWords<Wide> words, Word* packed,
                 std::uint32_t new_words) const {
    const Word* const selection = &state_.selection[words.first];
    if constexpr (!Wide) {
      *packed = extract_bits(*mask, *selection);
      return;
    }
    std::fill_n(packed, new_words, 0);
    for (std::uint32_t word = 0, bit = 0; word < words.count; ++word) {
      if (const Word bits = extract_bits(mask[word], selection[word])) {
        packed[bit / 64] |= bits << (bit % 64);
        if (const Word carry = (bits >> 1) >> (63 - bit % 64)) packed[bit / 64 + 1] |= carry;
      }
      bit += std::popcount(selection[word]);
    }
  }

  /// Leaves each segment's `first` as a rank, for pack_variable() to renumber.
  void pack_view(const View& view, const std::uint32_t* ranks, Subproblem& child) {
    const TreeWords<Wide> words(parent_, view.tree);
    const std::uint32_t tree = state_.new_index[view.tree];
    const std::uint32_t new_words = Wide ? child.trees[tree].words() : 1;
    View packed{tree, segments_, 0, masks_};
    for (std::uint32_t at = 0; at < view.segments; ++at) {
      const auto [first, end] = parent_.segments[view.first_segment + at];
      if (ranks[first] == ranks[end]) continue;
      Word* const mask = &child.masks[masks_];
      pack_mask(&parent_.masks[view.first_mask + at * words.count], words, mask, new_words);
      if (packed.segments > 0 && std::equal(mask, mask + new_words, mask - new_words)) continue;
      child.segments[segments_++].first = ranks[first];
      state_.boundaries[ranks[first]] = 1;
      masks_ += new_words;
      ++packed.segments;
    }
    child.views[views_++] = packed;
  }

  bool pack_variable(std::uint32_t index, Subproblem& child) {
    const Variable& variable = parent_.variables[index];
    const std::uint32_t* const ranks = ranks_of(index);
    const std::uint32_t left = cells_left(index);
    Variable packed{variable.id, cells_, 0, views_, 0};
    const std::uint32_t first_segment = segments_;
    state_.cost_steps.assign(left + 1, 0);
    state_.boundaries.assign(left, 0);
    for (const View& view : left > 1 ? parent_.views_of(variable) : std::span<const View>()) {
      if (!is_open(view)) continue;
      if (state_.new_index[view.tree] == folded) {
        fold_view(view, ranks);
      } else {
        pack_view(view, ranks, child);
      }
    }

    // Neighbours that no view and no cost tells apart become one cell.
    Cost folded_cost = 0;
    bool any_possible = false;
    for (std::uint32_t cell = 0; cell < variable.cells; ++cell) {
      const std::uint32_t rank = ranks[cell];
      if (rank == ranks[cell + 1]) continue;
      folded_cost += state_.cost_steps[rank];
      Cost cost = parent_.cell_costs[variable.first_cell + cell] + folded_cost;
      const CellRange span = parent_.cells[variable.first_cell + cell];
      if (cost > impossible / 2) {
        cost = impossible;
        child.box.remove(span);
      }
      any_possible = any_possible || cost != impossible;
      if (rank == 0 || state_.boundaries[rank] != 0 || cost != child.cell_costs[cells_ - 1]) {
        child.cell_costs[cells_] = cost;
        child.cells[cells_++].first = span.first;
      }
      child.cells[cells_ - 1].end = span.end;
      state_.boundaries[rank] = cells_ - 1 - packed.first_cell;
    }
    packed.cells = cells_ - packed.first_cell;
    packed.views = views_ - packed.first_view;
    std::uint32_t next = 0;
    for (std::uint32_t at = segments_; at-- > first_segment;) {
      const std::uint32_t first = state_.boundaries[child.segments[at].first];
      child.segments[at] = {first, next == 0 ? packed.cells : next};
      next = first;
    }
    if (packed.cells > 1) {
      child.variables.push_back(packed);
    } else {
      child.constant += child.cell_costs[--cells_];
    }
    return any_possible;
  }

  State& state_;
  const Subproblem& parent_;
  Weights weights_;
  // How much of the child is written.
  std::uint32_t cells_ = 0;
  std::uint32_t views_ = 0;
  std::uint32_t segments_ = 0;
  std::uint32_t masks_ = 0;
};

void narrow(State& state, std::uint32_t variable) {
  state.parent->wide ? Restrictor<true>(state).narrow(variable)
                     : Restrictor<false>(state).narrow(variable);
}

}  // namespace

void Restriction::begin(const Subproblem& parent, const Box& box) {
  state_.parent = &parent;
  state_.box = box;
  make_room(state_.ranks, parent.cells.size() + parent.variables.size());
  const std::size_t slots = parent.wide ? parent.masks.size() : parent.views.size();
  make_room(state_.somewhere, slots);
  make_room(state_.everywhere, slots);
  for (std::uint32_t index = 0; index < parent.variables.size(); ++index) narrow(state_, index);
}

void Restriction::move_to(const Box& box) {
  const Subproblem& parent = *state_.parent;
  for (std::uint32_t index = 0; index < parent.variables.size(); ++index) {
    const CellRange span = parent.span_of(parent.variables[index]);
    if (state_.box.agrees(span, box)) continue;
    state_.box.assign(span, box);
    narrow(state_, index);
  }
  state_.box = box;
}

bool Restriction::build(Subproblem& child, Weights weights) {
  return state_.parent->wide ? Restrictor<true>(state_).build(child, weights)
                             : Restrictor<false>(state_).build(child, weights);
}

}  // namespace bbxp
