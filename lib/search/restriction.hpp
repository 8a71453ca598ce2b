#pragma once

#include <cstdint>
#include <span>

#include "search/instructions.hpp"
#include "search/subproblem.hpp"

namespace bbxp {

/// For each output, what a score is multiplied by to give a cost: 1, -1, or 0 to leave it out.
using Weights = std::span<const std::int8_t>;

/// Propagates a box to every tree, and packs what is left into a smaller subproblem.
/// Trees with one leaf left fold into the constant, and trees on one variable into its cells.
class Restriction {
 public:
  explicit Restriction(Instructions instructions) : instructions_(instructions) {}

  void begin(const Subproblem& parent, const Box& box);
  /// Another box of the same parent. Only the variables that differ are looked at again.
  void move_to(const Box& box);
  /// False if no row of interest is left. Without weights, costs stay as they are.
  bool build(Subproblem& child, Weights weights = {});

  /// The same subproblem with every cost negated, before any search has changed it.
  static void negate(const Subproblem& from, Subproblem& to);

  struct State {
    const Subproblem* parent = nullptr;
    Box box;
    Buffer<CellRange> hulls;  ///< For each variable, from the first cell that is left to the last.
    Buffer<std::uint32_t> segments;
    Buffer<std::uint32_t> ranks;  ///< For each variable, how many cells are left before each.
    Buffer<Word> somewhere;       ///< For each view, the leaves that some cell allows,
    Buffer<Word> everywhere;      ///< and those that every cell does.

    Buffer<Word> selection;
    Buffer<const Subproblem::View*> open_views;  ///< Those that still tell leaves apart.
    Buffer<std::uint32_t> open_ends;             ///< Where each variable's open views end,
    Buffer<std::uint32_t> open_counts;           ///< and how many each tree has.
    Buffer<const Subproblem::View*> by_width;    ///< One variable's open views, in five lists.
    Buffer<std::uint8_t> lists;                  ///< For each tree, the list that its views go to.
    Buffer<std::uint32_t> new_index;
    Buffer<Cost> cost_steps;
    Buffer<std::uint32_t> boundaries;
  };

 private:
  Instructions instructions_;
  State state_;
};

}  // namespace bbxp
