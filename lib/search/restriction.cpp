#include "search/restriction.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/restriction.cpp"
#include <hwy/foreach_target.h>

#include "search/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace bbxp::HWY_NAMESPACE {
namespace {

using State = Restriction::State;
using Variable = Subproblem::Variable;
using View = Subproblem::View;

// Which cells and leaves are left follows no pattern, so the inner loops here avoid branches:
// they write each item, and then advance past it only if it stays.
template <bool Wide>
class Restrictor {
 public:
  explicit Restrictor(State& state)
      : state_(state), parent_(*state.parent), selection_(state.selection.data()) {}

  void narrow(std::uint32_t index) {
    const Variable variable = parent_.variables[index];
    std::uint32_t* const ranks = ranks_of(index);
    const CellRange* const cells = &parent_.cells[variable.first_cell];
    const CellRange hull = state_.hulls[index] = hull_of({cells, variable.cells});
    std::fill_n(ranks, hull.first, 0);
    std::uint32_t left = 0;
    for (std::uint32_t cell = hull.first; cell < hull.end; ++cell) {
      ranks[cell] = left;
      left += state_.box.contains(cells[cell].first) || state_.box.meets(cells[cell]) ? 1 : 0;
    }
    std::fill(ranks + hull.end, ranks + variable.cells + 1, left);
    if (left == 1) return narrow_to_cell(variable, hull.first);

    for (const View& view : parent_.views_of(variable)) {
      const std::uint32_t words = words_of<Wide>(view);
      const std::int32_t* const ends = &parent_.ends[view.first_segment];
      for (std::uint32_t word = 0; word < words; ++word) {
        const Word* const masks = &parent_.masks[view.first_mask + word];
        Word somewhere = 0;
        Word everywhere = ~Word{0};
        for (std::uint32_t at = 0, before = 0; at < view.segments; ++at) {
          const std::uint32_t through = ranks[ends[at]];
          const Word gone = Word{std::exchange(before, through) != through} - 1;
          somewhere |= masks[at * words] & ~gone;
          everywhere &= masks[at * words] | gone;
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
    child.slot_count = 0;
    make_room(child.cells, parent_.cells.size());
    make_room(child.cell_costs, parent_.cells.size());
    make_room(child.views, parent_.views.size());
    size_segments(child, parent_.segment_count, parent_.masks.size());
    for (std::uint32_t index = 0; index < parent_.variables.size(); ++index) {
      if (!pack_variable(index, child)) return false;
    }
    make_room(child.cells, cells_);
    make_room(child.cell_costs, cells_);
    make_room(child.views, views_);
    size_segments(child, segments_, masks_);
    std::fill_n(&child.slots[segments_], Subproblem::overrun, 0);
    return true;
  }

 private:
  static void size_segments(Subproblem& child, std::uint32_t segments, std::size_t masks) {
    child.segment_count = segments;
    make_room(child.starts, segments + Subproblem::overrun);
    make_room(child.ends, segments + Subproblem::overrun);
    make_room(child.slots, segments + Subproblem::overrun);
    make_room(child.shifts, segments + Subproblem::overrun);
    make_room(child.masks, masks + Subproblem::overrun);
  }

  [[nodiscard]] CellRange hull_of(std::span<const CellRange> cells) const {
    const CellRange inside = state_.box.hull({cells.front().first, cells.back().end});
    if (inside.size() == 0) return {};
    const auto first = std::ranges::upper_bound(cells, inside.first, {}, &CellRange::end);
    const auto end =
        std::ranges::lower_bound(first, cells.end(), inside.end, {}, &CellRange::first);
    return {static_cast<Cell>(first - cells.begin()), static_cast<Cell>(end - cells.begin())};
  }

  void narrow_to_cell(const Variable& variable, std::uint32_t cell) {
    parent_.find_segments(variable, cell, state_.segments.data());
    for (std::size_t index = variable.first_view; index < variable.first_view + variable.views;
         ++index) {
      const View& view = parent_.views[index];
      const Word* const mask = parent_.mask_of<Wide>(view, state_.segments[index]);
      for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word)
        state_.somewhere[slot(view) + word] = mask[word];
    }
  }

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

  /// Selects the leaves that every variable allows, and lists the views that are still open: those
  /// whose cells differ in the selected leaves that they allow.
  bool select_leaves() {
    std::copy(parent_.selection.begin(), parent_.selection.end(), selection_);
    for (std::uint32_t tree = 0; weights_.size() > 1 && tree < parent_.trees.size(); ++tree) {
      if (weight_of(tree) != 0) continue;
      std::fill_n(selection_ + parent_.trees[tree].first_word, parent_.trees[tree].words(), 0);
    }
    for (const View& view : parent_.views) {
      for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word) {
        selection_[view.first_word + word] &= state_.somewhere[slot(view) + word];
      }
    }
    state_.open_counts.assign(parent_.trees.size(), 0);
    std::uint32_t* const counts = state_.open_counts.data();
    const View** open = make_room(state_.open_views, parent_.views.size() + 1);
    state_.open_ends.clear();
    for (std::uint32_t index = 0; index < parent_.variables.size(); ++index) {
      if (cells_left(index) == 0) return false;
      for (const View& view : cells_left(index) > 1 ? parent_.views_of(parent_.variables[index])
                                                    : std::span<const View>()) {
        Word differing = 0;
        for (std::uint32_t word = 0; word < words_of<Wide>(view); ++word) {
          differing |= selection_[view.first_word + word] & ~state_.everywhere[slot(view) + word];
        }
        *open = &view;
        open += differing != 0 ? 1 : 0;
        counts[view.tree] += differing != 0 ? 1 : 0;
      }
      state_.open_ends.push_back(open - state_.open_views.data());
    }
    return true;
  }

  /// The cost of the tree's one selected leaf that the mask allows.
  [[nodiscard]] Cost cost_under(std::uint32_t index, const Word* mask) const {
    const Subproblem::Tree& tree = parent_.trees[index];
    for (std::uint32_t word = 0; word < (Wide ? tree.words() : 1); ++word) {
      if (const Word leaves = mask[word] & selection_[tree.first_word + word]) {
        return weight_of(index) *
               parent_.leaf_costs[tree.first_leaf + 64 * word + std::countr_zero(leaves)];
      }
    }
    return impossible;
  }

  bool pack_trees(Subproblem& child) {
    make_room(state_.new_index, parent_.trees.size());
    state_.lists.assign(parent_.trees.size(), 0);
    LeafCost* const costs = make_room(child.leaf_costs, parent_.leaf_costs.size() + lanes);
    child.trees.clear();
    child.selection.clear();
    child.wide = false;
    child.most_views = 0;
    std::uint32_t first_leaf = 0;
    for (std::uint32_t index = 0; index < parent_.trees.size(); ++index) {
      const Subproblem::Tree tree = parent_.trees[index];
      const std::uint32_t open = state_.open_counts[index];
      if (open == 1 || weight_of(index) == 0) continue;
      if (open == 0) {
        const Cost cost = cost_under(index, selection_ + tree.first_word);
        if (cost == impossible) return false;
        child.constant += cost;
        continue;
      }
      std::uint32_t leaves = 0;
      for (std::uint32_t leaf = 0; leaf < tree.leaves; leaf += lanes) {
        const Vector own = load(&parent_.leaf_costs[tree.first_leaf + leaf]);
        const auto kept = lanes_at(selection_ + tree.first_word, leaf);
        store(hn::Compress(weight_of(index) > 0 ? own : hn::Neg(own), kept),
              costs + first_leaf + leaves);
        leaves += hn::CountTrue(Tag(), kept);
      }
      state_.new_index[index] = child.trees.size();
      state_.lists[index] =
          std::min<int>(std::bit_width(padded(leaves) / 16), 3) + (leaves > 64 ? 1 : 0);
      child.trees.push_back(
          {first_leaf, leaves, static_cast<std::uint32_t>(child.selection.size()), tree.output});
      for (std::uint32_t leaf = 0; leaf < leaves; leaf += 64)
        child.selection.push_back(first_bits(leaves - leaf));
      child.wide = child.wide || leaves > 64;
      child.most_views = std::max(child.most_views, open);
      first_leaf += padded(leaves);
    }
    make_room(child.leaf_costs, first_leaf);
    return true;
  }

  /// Moves a tree that depends on one variable into the costs of its cells.
  void fold_view(const View& view, const std::uint32_t* ranks) {
    Cost previous = 0;
    for (std::uint32_t at = 0; at < view.segments; ++at) {
      const Cost cost =
          cost_under(view.tree, &parent_.masks[view.first_mask + at * words_of<Wide>(view)]);
      state_.cost_steps[ranks[parent_.starts[view.first_segment + at]]] +=
          cost - std::exchange(previous, cost);
    }
  }

  void pack_mask(const View& view, const Word* mask, Word* packed, std::uint32_t new_words) const {
    const Word* const selection = selection_ + view.first_word;
    std::fill_n(packed, new_words, 0);
    for (std::uint32_t word = 0, bit = 0; word < words_of<Wide>(view); ++word) {
      if (const Word bits = extract_bits(mask[word], selection[word])) {
        packed[bit / 64] |= bits << (bit % 64);
        if (const Word carry = (bits >> 1) >> (63 - bit % 64)) packed[bit / 64 + 1] |= carry;
      }
      bit += std::popcount(selection[word]);
    }
  }

  /// Neighbours that allow the same leaves become one segment, with the least of their shifts.
  /// Leaves each segment's start as a rank, for pack_cells() to renumber.
  void pack_view(const View view, const std::uint32_t* ranks, Subproblem& child) {
    const std::uint32_t index = state_.new_index[view.tree];
    const Subproblem::Tree tree = child.trees[index];
    const std::uint32_t words = Wide ? tree.words() : 1;
    const std::int32_t* const ends = &parent_.ends[view.first_segment];
    std::int32_t* const starts = &child.starts[segments_];
    std::uint32_t* const slots = &child.slots[segments_];
    const std::uint32_t slot = child.slot_count;
    LeafCost* const shifts = &child.shifts[segments_];
    Word* const masks = &child.masks[masks_];
    std::uint32_t count = 0;
    Word last = 0;
    LeafCost shift = 0;
    for (std::uint32_t at = 0, before = 0; at < view.segments; ++at) {
      const std::uint32_t through = ranks[ends[at]];
      const std::uint32_t first = std::exchange(before, through);
      if (first == through) continue;
      Word* const mask = masks + count * words;
      bool is_new = count == 0;
      if constexpr (Wide) {
        pack_mask(view, &parent_.masks[view.first_mask + at * words_of<Wide>(view)], mask, words);
        is_new = is_new || !std::equal(mask, mask + words, mask - words);
      } else {
        *mask = extract_bits(parent_.masks[view.first_mask + at], selection_[view.first_word]);
        is_new |= std::exchange(last, *mask) != *mask;
      }
      starts[count] = first;
      slots[count] = slot;
      count += is_new ? 1 : 0;
      shift = std::min(parent_.shifts[view.first_segment + at], is_new ? INT32_MAX : shift);
      shifts[count - 1] = shift;
    }
    child.views[views_++] = {index, segments_,       count,       masks_,
                             slot,  tree.first_leaf, tree.leaves, tree.first_word};
    child.slot_count += padded(tree.leaves);
    segments_ += count;
    masks_ += count * words;
  }

  /// Neighbours that no view and no cost tells apart become one cell. Returns how many there are.
  std::uint32_t pack_cells(std::uint32_t index, std::uint32_t first_segment, Subproblem& child) {
    const Variable variable = parent_.variables[index];
    const std::uint32_t* const ranks = ranks_of(index);
    std::uint32_t* const boundaries = state_.boundaries.data();
    CellRange* const cells = &child.cells[cells_];
    Cost* const costs = &child.cell_costs[cells_];
    boundaries[0] = 1;
    std::int32_t* const starts = child.starts.data();
    const std::size_t end_segment = segments_;
    for (std::size_t at = first_segment; at < end_segment; ++at) boundaries[starts[at]] = 1;
    std::uint32_t count = 0;
    Cost folded = 0;
    Cost last = 0;
    for (std::size_t cell = state_.hulls[index].first, end = state_.hulls[index].end; cell < end;
         ++cell) {
      const std::uint32_t rank = ranks[cell];
      if (rank == ranks[cell + 1]) continue;
      folded += state_.cost_steps[rank];
      Cost cost = parent_.cell_costs[variable.first_cell + cell] + folded;
      const CellRange span = parent_.cells[variable.first_cell + cell];
      if (cost > impossible / 2) {
        cost = impossible;
        child.box.remove(span);
      }
      costs[count] = cost;
      cells[count].first = span.first;
      count += boundaries[rank] | (std::exchange(last, cost) != cost ? 1 : 0);
      cells[count - 1].end = span.end;
      boundaries[rank] = count - 1;
    }
    for (std::size_t at = first_segment; at < end_segment; ++at)
      starts[at] = boundaries[starts[at]];
    starts[end_segment] = 0;
    for (std::size_t at = first_segment; at < end_segment; at += lanes) {
      const Vector next = load(starts + at + 1);
      store(hn::IfThenElse(hn::Eq(next, splat(0)), splat(count), next), &child.ends[at]);
    }
    return count;
  }

  bool pack_variable(std::uint32_t index, Subproblem& child) {
    if (cells_left(index) == 1) {
      const Cost cost =
          parent_.cell_costs[parent_.variables[index].first_cell + state_.hulls[index].first];
      child.constant += cost;
      return cost != impossible;
    }
    const std::uint32_t first_view = views_;
    const std::uint32_t first_segment = segments_;
    state_.cost_steps.assign(cells_left(index) + 1, 0);
    state_.boundaries.assign(cells_left(index), 0);
    // List 0 has the views to fold, and the others those to keep, by width.
    const std::uint32_t room = state_.open_ends[index] - next_open_;
    const View** const lists = make_room(state_.by_width, 5 * room);
    std::array<std::uint32_t, 5> sizes{};
    for (const View* view : std::span(state_.open_views.data() + next_open_, room)) {
      const std::uint32_t list = state_.lists[view->tree];
      lists[list * room + sizes[list]++] = view;
    }
    next_open_ += room;
    for (const View* view : std::span(lists, sizes[0])) fold_view(*view, ranks_of(index));
    for (std::uint32_t list = 1; list < sizes.size(); ++list) {
      for (const View* view : std::span(lists + list * room, sizes[list]))
        pack_view(*view, ranks_of(index), child);
    }
    const std::array width_ends{sizes[1], sizes[1] + sizes[2], sizes[1] + sizes[2] + sizes[3]};
    const std::uint32_t cells = pack_cells(index, first_segment, child);
    if (cells == 1) {
      child.constant += child.cell_costs[cells_];
      return child.cell_costs[cells_] != impossible;
    }
    child.variables.push_back(
        {parent_.variables[index].id, cells_, cells, first_view, views_ - first_view, width_ends});
    cells_ += cells;
    return true;
  }

  State& state_;
  const Subproblem& parent_;
  Word* const selection_;
  Weights weights_;
  std::uint32_t next_open_ = 0;
  // How much of the child is written.
  std::uint32_t cells_ = 0;
  std::uint32_t views_ = 0;
  std::uint32_t segments_ = 0;
  std::uint32_t masks_ = 0;
};

}  // namespace

void narrow_views(State& state, std::uint32_t variable) {
  state.parent->wide ? Restrictor<true>(state).narrow(variable)
                     : Restrictor<false>(state).narrow(variable);
}

bool build_child(State& state, Subproblem& child, Weights weights) {
  return state.parent->wide ? Restrictor<true>(state).build(child, weights)
                            : Restrictor<false>(state).build(child, weights);
}

}  // namespace bbxp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bbxp {

void Restriction::begin(const Subproblem& parent, const Box& box) {
  state_.parent = &parent;
  state_.box = box;
  make_room(state_.ranks, parent.cells.size() + parent.variables.size());
  make_room(state_.hulls, parent.variables.size());
  make_room(state_.segments, parent.views.size() + 1);
  make_room(state_.selection, parent.selection.size());
  const std::size_t slots = parent.wide ? parent.masks.size() : parent.views.size();
  make_room(state_.somewhere, slots);
  make_room(state_.everywhere, slots);
  for (std::uint32_t index = 0; index < parent.variables.size(); ++index) {
    BBXP_VERSION_FOR(instructions_, narrow_views)(state_, index);
  }
}

void Restriction::move_to(const Box& box) {
  const Subproblem& parent = *state_.parent;
  for (std::uint32_t index = 0; index < parent.variables.size(); ++index) {
    const CellRange span = parent.span_of(parent.variables[index]);
    if (state_.box.agrees(span, box)) continue;
    state_.box.assign(span, box);
    BBXP_VERSION_FOR(instructions_, narrow_views)(state_, index);
  }
  state_.box = box;
}

void Restriction::negate(const Subproblem& from, Subproblem& to) {
  to = from;
  to.constant = -to.constant;
  for (Cost& cost : to.cell_costs) cost = cost == impossible ? cost : -cost;
  // Unsigned, because padding may hold anything.
  for (LeafCost& cost : to.leaf_costs) cost = static_cast<LeafCost>(0U - cost);
}

bool Restriction::build(Subproblem& child, Weights weights) {
  return BBXP_VERSION_FOR(instructions_, build_child)(state_, child, weights);
}

}  // namespace bbxp
#endif
