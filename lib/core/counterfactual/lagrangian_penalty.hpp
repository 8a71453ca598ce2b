#pragma once

#include <vector>

#include "counterfactual/moves.hpp"
#include "search/subproblem.hpp"

namespace bbxp {

/// Puts a limit on effort into a subproblem's costs, by Lagrangian relaxation (Geoffrion, 1974).
///
/// A cell's share is the part of the slack that it uses up, beyond its variable's nearest cell.
/// The shares of a row within the limit add up to at most 1. So if each cell is charged its share
/// of a multiplier, and the cutoff is raised by the whole multiplier, no such row is lost, whatever
/// the multiplier.
class LagrangianPenalty {
 public:
  explicit LagrangianPenalty(const Moves& moves) : moves_(moves) {}

  /// Takes up a subproblem in which no cell uses more than the slack, at a multiplier of 0.
  void begin(Subproblem& problem, const Point& nearest, Measure measure, std::int64_t slack);
  /// Changes the costs of the cells. Set it back to 0 before the subproblem is restricted.
  void charge(Cost multiplier);
  [[nodiscard]] Cost multiplier() const { return multiplier_; }

  /// The multiplier up to `most` at which the cells that lose least would just use up the slack.
  [[nodiscard]] Cost balance(const Buffer<Cost>& cell_losses, Cost most) const;
  /// The nearest of the theory's cells in a cell of the subproblem, and what that is charged.
  [[nodiscard]] Cell nearest_in(std::uint32_t cell) const { return nearest_[cell]; }
  [[nodiscard]] Cost charged(std::uint32_t cell) const { return share_of(multiplier_, cell); }

 private:
  [[nodiscard]] Cost share_of(Cost multiplier, std::uint32_t cell) const {
    return static_cast<Cost>(static_cast<double>(multiplier) * shares_[cell]);
  }

  const Moves& moves_;
  Subproblem* problem_ = nullptr;
  Cost multiplier_ = 0;
  std::vector<Cell> nearest_;
  std::vector<double> shares_;
};

/// Deletes the leaves that a row can only reach by changing more than `slack` further variables.
void delete_distant_leaves(Subproblem& problem, const Moves& moves, const Point& nearest,
                           std::int64_t slack);

}  // namespace bbxp
