#pragma once

#include "search/shifting.hpp"
#include "search/subproblem.hpp"
#include "theory/forest.hpp"

namespace bbxp {

/// Splits a subproblem on the condition that its trees are most in conflict about: where those
/// that want it true would lose much if it were false, and the reverse.
class Branching {
 public:
  Branching(const Forest& forest, const Shifting& shifting)
      : forest_(forest), shifting_(shifting) {}

  /// Gives the two halves of the box, the more promising first. False if there is only one cell
  /// left in each variable. The shifting must have swept this subproblem last.
  bool split(const Subproblem& problem, Cost gap, Box& first, Box& second);

 private:
  using Variable = Subproblem::Variable;

  /// Something about each side of a split.
  struct Sides {
    Cost below = 0;
    Cost above = 0;
  };

  /// What the bound loses in a cell; `impossible` if it is ruled out.
  [[nodiscard]] Cost loss(const Variable& variable, std::uint32_t cell) const;
  /// A tree's least leaf in a segment; Shifting::none if it has no cell left.
  [[nodiscard]] LeafCost minimum(std::uint32_t segment) const;

  /// `conflicts` is what the trees lose, each on its own, and `losses` what the bound loses.
  /// Says whether the split is the best so far.
  bool propose(const Variable& variable, Sides conflicts, Sides losses);
  void try_cuts(const Variable& variable);
  void add_up_conflicts(const Variable& variable);
  void try_clusters(const Variable& variable);
  void measure_distances(const Variable& variable, std::uint32_t from, Buffer<Cost>& distances);

  const Forest& forest_;
  const Shifting& shifting_;
  const Subproblem* problem_ = nullptr;
  Cost gap_ = 0;

  // The best split so far.
  double score_ = 0;
  const Variable* variable_ = nullptr;
  bool below_first_ = true;
  std::uint32_t cut_ = 0;          // The first cell above, or 0 if
  Buffer<std::uint8_t> is_above_;  // the sides are these sets.

  Buffer<Sides> sums_;
  Buffer<Cost> least_above_;
  Buffer<Cost> from_best_;
  Buffer<Cost> from_rival_;
  Buffer<std::uint32_t> segments_;
};

}  // namespace bbxp
