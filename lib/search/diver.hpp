#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "search/ascent.hpp"
#include "search/branching.hpp"
#include "search/budget.hpp"
#include "search/frontier.hpp"
#include "search/leaf_masks.hpp"
#include "search/restriction.hpp"
#include "search/tree_bound.hpp"

namespace bbxp {

/// One thread's depth-first branch and bound, and the memory that it reuses from node to node.
class Diver {
 public:
  /// What a dive is part of.
  struct Context {
    Goal& goal;
    Budget& budget;
    Frontier& frontier;
    /// Whether another thread could take a node now, and a call to say that there is one.
    const std::function<bool()>& help_is_idle;
    const std::function<void()>& call_help;
  };

  explicit Diver(const LeafMasks& masks) : masks_(masks) {}

  /// Bounds a goal's root in place, and leaves its halves in the frontier.
  void open_root(Subproblem& root, std::size_t goal, const Context& context);
  /// Searches an open node for a while, and leaves the rest of it in the frontier.
  /// Returns the work done, in segments.
  std::uint64_t dive(const Subproblem& root, const OpenNode& start, const Context& context);

 private:
  enum class Outcome : std::uint8_t { closed, split, stopped };

  /// A node on the path, whose second half is yet to be searched.
  struct Level {
    Subproblem problem;
    Cost bound = 0;
    Box second;
  };

  /// Raises `bound`. If it splits the node, the halves are `first_` and `second`.
  Outcome visit(Subproblem& problem, Cost& bound, Box& second, bool explore,
                const Context& context);
  /// Says whether the goal took a row.
  bool look_for_rows(const Subproblem& problem, Goal& goal);

  const LeafMasks& masks_;
  std::deque<Level> levels_;
  Box first_;
  Restriction restriction_;
  TreeBound bound_;
  Branching branching_;
  Ascent ascent_;
  std::vector<std::uint32_t> choice_;
  Point point_;
};

}  // namespace bbxp
