#pragma once

#include <cstdint>
#include <span>

#include "search/subproblem.hpp"

namespace bbxp {

/// Finds a good row by moving one variable at a time to its best cell: the iterated conditional
/// modes of Besag (1986).
class CoordinateDescent {
 public:
  /// `choice` holds a cell for each variable of the subproblem, counted within it. Improves it
  /// until no single move helps, and returns its cost.
  Cost improve(const Subproblem& problem, std::span<std::uint32_t> choice);

  /// How much more the last row would cost with one variable moved to this cell of the subproblem.
  [[nodiscard]] Cost extra_cost(std::uint32_t cell) const { return extra_costs_[cell]; }

 private:
  template <bool Wide>
  Cost descend(const Subproblem& problem, std::span<std::uint32_t> choice);

  template <bool Wide>
  std::uint32_t best_cell(const Subproblem& problem, const Subproblem::Variable& variable,
                          std::uint32_t now);
  template <bool Wide>
  void pass_view(const Subproblem& problem, std::size_t index);

  Buffer<std::uint32_t> segments_;  // For each view, the one that the row is in.
  Buffer<Word> so_far_;  // For each tree, the leaves that the variables seen so far allow.
  Buffer<Word> later_;   // For each view, the leaves that the variables after it allow.
  Buffer<Cost> extra_costs_;
};

}  // namespace bbxp
