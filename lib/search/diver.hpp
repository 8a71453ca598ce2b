#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "search/branching.hpp"
#include "search/budget.hpp"
#include "search/components.hpp"
#include "search/frontier.hpp"
#include "search/leaf_masks.hpp"
#include "search/rescaling.hpp"
#include "search/restriction.hpp"
#include "search/row_finder.hpp"
#include "search/shifting.hpp"

namespace bbxp {

/// The other threads of a search.
class Helpers {
 public:
  /// Counts work, in segments, and says whether the search has lasted long enough to share and one
  /// of them has nothing to do.
  virtual bool want_a_node(std::uint64_t work) = 0;
  /// Says that the frontier has a node.
  virtual void call() = 0;

 protected:
  ~Helpers() = default;
};

/// One thread's depth-first branch and bound, and the memory that it reuses from node to node.
class Diver {
 public:
  /// What a dive is part of.
  struct Context {
    Goal& goal;
    Budget& budget;
    Frontier& frontier;
    Helpers* helpers = nullptr;
  };

  explicit Diver(const LeafMasks& masks);

  /// Bounds a goal's root in place, and leaves its halves in the frontier.
  void open_root(Subproblem& root, std::size_t goal, const Context& context);
  /// Searches an open node for a while, and leaves the rest of it in the frontier.
  /// Returns the work done, in segments.
  std::uint64_t dive(const Subproblem& root, const OpenNode& start, const Context& context);

  /// Searches a root on this thread, for about this many nodes. False if it did not finish.
  bool search_alone(Subproblem& root, Goal& goal, Budget& budget, std::uint64_t nodes = -1);

 private:
  /// `narrowed` leaves one smaller box, `first_`, and `split` leaves that and a second.
  enum class Outcome : std::uint8_t { closed, narrowed, split, stopped };
  /// A root has no shifts yet, and the first node of a late dive only the root's.
  enum class Start : std::uint8_t { root, cold, warm };

  /// A node on the path, whose second half is yet to be searched.
  struct Level {
    Subproblem problem;
    Cost bound = 0;
    Box second;
  };

  Outcome visit(Subproblem& problem, Cost& bound, Box& second, Start start, const Context& context);
  /// Raises `bound` until it stalls. False if it passes the ceiling.
  bool tighten(Subproblem& problem, Cost& bound, Start start, const Context& context);

  const LeafMasks& masks_;
  std::deque<Level> levels_;
  Subproblem child_;
  Box first_;
  std::uint64_t nodes_ = 0;
  Restriction restriction_;
  Shifting shifting_;
  Branching branching_;
  RowFinder row_finder_;
  Components components_;
  Rescaling rescaling_;
};

}  // namespace bbxp
