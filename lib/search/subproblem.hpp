#pragma once

#include <boost/container/vector.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "theory/box.hpp"

namespace bbxp {

/// The search minimises a cost: a signed sum of trees, in whole units. See Scores.
using Cost = std::int64_t;
using LeafCost = std::int32_t;
/// No row costs more than this, or less than its negative, and no two rows differ by more.
inline constexpr Cost cost_range = Cost{1} << 27;
/// The cost of what no row of interest does. Millions of them still add up without overflow.
inline constexpr Cost impossible = Cost{1} << 38;

/// One bit for each of 64 leaves.
using Word = std::uint64_t;

template <class Item>
using Buffer = boost::container::vector<Item>;

/// Resizes a buffer whose content is about to be overwritten.
template <class Item>
Item* make_room(Buffer<Item>& buffer, std::size_t size) {
  if (size > buffer.capacity()) buffer.clear();
  buffer.resize(size, boost::container::default_init);
  return buffer.data();
}

/// What is left of the trees in a box: the state of one node of the search.
///
/// A row's cost is `constant`, plus the cost of its cell in each variable, plus that of its leaf
/// in each tree. A row that has no leaf left in some tree is known to be of no interest.
struct Subproblem {
  /// A variable that still matters. Its cells here are runs of the theory's cells.
  struct Variable {
    VariableId id;
    std::uint32_t first_cell;
    std::uint32_t cells;
    std::uint32_t first_view;
    std::uint32_t views;
  };

  struct Tree {
    std::uint32_t first_leaf;  ///< A multiple of `leaf_padding`.
    std::uint32_t leaves;
    std::uint32_t first_word;
    std::uint32_t output;

    [[nodiscard]] std::uint32_t words() const { return (leaves + 63) / 64; }
  };

  /// How one tree sees one variable: as segments that cover its cells, in order.
  struct View {
    std::uint32_t tree;
    std::uint32_t first_segment;
    std::uint32_t segments;
    std::uint32_t first_mask;
  };

  /// Cells, counted within their variable, that allow the same leaves of a tree.
  struct Segment {
    std::uint32_t first;
    std::uint32_t end;
  };

  static constexpr std::uint32_t leaf_padding = 16;

  Box box;
  Cost constant = 0;
  /// Whether some tree needs more than one word. If none does, words are numbered as trees are,
  /// and masks as segments are.
  bool wide = false;

  Buffer<Variable> variables;
  Buffer<CellRange> cells;
  Buffer<Cost> cell_costs;

  Buffer<Tree> trees;
  Buffer<LeafCost> leaf_costs;
  Buffer<Word> selection;  ///< The leaves that are still possible.

  Buffer<View> views;  ///< In the order of the variables.
  Buffer<Segment> segments;
  Buffer<Word> masks;  ///< For each segment, the leaves that it allows.

  [[nodiscard]] std::span<const View> views_of(const Variable& variable) const {
    return {views.data() + variable.first_view, variable.views};
  }
  /// The theory's cells that a variable's cells span.
  [[nodiscard]] CellRange span_of(const Variable& variable) const {
    return {cells[variable.first_cell].first, cells[variable.first_cell + variable.cells - 1].end};
  }
  void rule_out_cell(std::uint32_t cell) {
    cell_costs[cell] = impossible;
    box.remove(cells[cell]);
  }
};

/// Where a tree's words are, which the compiler knows when no tree is wide.
template <bool Wide>
struct TreeWords {
  std::uint32_t first;
  std::uint32_t count;

  TreeWords(const Subproblem& problem, std::uint32_t tree)
      : first(Wide ? problem.trees[tree].first_word : tree),
        count(Wide ? problem.trees[tree].words() : 1) {}
};

inline std::uint32_t padded(std::uint32_t leaves) {
  return (leaves + Subproblem::leaf_padding - 1) & ~(Subproblem::leaf_padding - 1);
}

/// The mask of the first `count` leaves of a word, or of all 64.
inline Word first_bits(std::uint32_t count) {
  return count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
}

}  // namespace bbxp
