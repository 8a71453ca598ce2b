#pragma once

#include "search/subproblem.hpp"
#include "search/tree_bound.hpp"

namespace bbxp {

/// Splits a subproblem on the condition that its trees disagree about most.
class Branching {
 public:
  /// Gives the two halves of the box, the more promising first. False if there is only one cell
  /// left in each variable.
  bool split(const Subproblem& problem, const TreeBound& bound, Cost gap, Box& first, Box& second);

 private:
  Buffer<Cost> below_;  // For each cut, what the trees lose if the variable falls below it,
  Buffer<Cost> above_;  // and if it falls above.
};

}  // namespace bbxp
