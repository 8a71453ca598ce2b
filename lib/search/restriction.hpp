#pragma once

#include <cstdint>
#include <span>

#include "search/subproblem.hpp"

namespace bbxp {

/// For each output, what a score is multiplied by to give a cost: 1, -1, or 0 to leave it out.
using Weights = std::span<const std::int8_t>;

/// Propagates a box to every tree, and packs what is left into a smaller subproblem.
/// Trees with one leaf left fold into the constant, and trees on one variable into its cells.
class Restriction {
 public:
  void begin(const Subproblem& parent, const Box& box);
  /// Another box of the same parent. Only the variables that differ are looked at again.
  void move_to(const Box& box);
  /// False if no row of interest is left. Without weights, costs stay as they are.
  bool build(Subproblem& child, Weights weights = {});

  struct State {
    const Subproblem* parent = nullptr;
    Box box;
    Buffer<std::uint32_t> ranks;  ///< For each variable, how many cells are left before each.
    Buffer<Word> somewhere;       ///< For each view, the leaves that some cell allows,
    Buffer<Word> everywhere;      ///< and those that every cell does.

    Buffer<Word> selection;
    Buffer<std::uint32_t> open_views;  ///< For each tree, the views that tell its leaves apart.
    Buffer<std::uint32_t> new_index;
    Buffer<Cost> cost_steps;
    Buffer<std::uint32_t> boundaries;
  };

 private:
  State state_;
};

}  // namespace bbxp
