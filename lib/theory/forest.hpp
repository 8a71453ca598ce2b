#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bbxp/term.hpp"
#include "theory/box.hpp"

namespace bbxp {

/// A model's trees, in its order, as tests on cells. No name or threshold is left in them.
struct Forest {
  /// A split sends its variable's first cell left, and changes sides at each of its flips.
  /// Its left child is the next node.
  struct Node {
    double value = 0;
    VariableId variable = 0;
    std::uint32_t right = 0;  ///< 0 in a leaf.
    std::uint32_t first_flip = 0;
    std::uint32_t flip_count = 0;

    [[nodiscard]] bool is_leaf() const { return right == 0; }
  };

  /// Its nodes are in depth-first order.
  struct Tree {
    std::uint32_t root = 0;
    std::uint32_t end = 0;
    std::uint32_t output = 0;
  };

  struct Sides {
    bool left = false;
    bool right = false;
  };

  std::vector<CellRange> variables;
  std::vector<Tree> trees;
  std::vector<Node> nodes;
  std::vector<Cell> flips;

  [[nodiscard]] Cell cell_count() const { return variables.empty() ? 0 : variables.back().end; }
  [[nodiscard]] Box whole_box() const;
  [[nodiscard]] Box box_of(const Point& point) const;
  /// The first cell of each variable.
  void first_point(const Box& box, Point& point) const;

  [[nodiscard]] std::span<const Cell> flips_of(const Node& split) const {
    return {flips.data() + split.first_flip, split.flip_count};
  }
  /// Calls `visit(cells, goes_left)` for each run of cells that go the same way.
  template <class Visit>
  void for_each_run(const Node& split, Visit visit) const {
    const CellRange cells = variables[split.variable];
    Cell first = cells.first;
    bool left = true;
    for (const Cell flip : flips_of(split)) {
      visit(CellRange{first, flip}, left);
      first = flip;
      left = !left;
    }
    visit(CellRange{first, cells.end}, left);
  }
  [[nodiscard]] Sides sides(const Node& split, const Box& box) const;

  [[nodiscard]] double value(const Tree& tree, const Point& point) const;
  /// The least and the greatest leaf that the box's side of each split leads to.
  [[nodiscard]] Interval extremes(const Tree& tree, const Box& box) const;
  /// The topmost split that divides the box, or null.
  [[nodiscard]] const Node* dividing_split(const Tree& tree, const Box& box) const;
};

}  // namespace bbxp
