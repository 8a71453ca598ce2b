#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "search/goal.hpp"
#include "theory/forest.hpp"

namespace bbxp {

/// Picks the variable that G tries to free next: the one that would move the per-tree bounds
/// least, given those that are free already. Cheap ones first leave room for more of them.
class DropOrder {
 public:
  /// Only the directions in which the goals look count.
  DropOrder(const Forest& forest, const Point& row, std::span<Goal* const> goals);

  /// A variable that it has not given before. There must be one.
  VariableId next();
  void set_free(VariableId id);

 private:
  /// What one tree would reach if one more variable were free.
  struct Reach {
    VariableId variable;
    double widening;
  };
  struct Direction {
    double up = 0;
    double down = 0;
  };

  void measure(std::size_t tree);
  Interval explore(std::uint32_t node);
  Interval explore_with(std::uint32_t node, VariableId extra);
  void note(VariableId id) {
    met_[met_count_] = id;
    met_count_ += 1 - std::exchange(is_met_[id], 1);
  }

  const Forest& forest_;
  const Point& row_;
  std::vector<Direction> directions_;  // For each output.
  std::vector<std::uint8_t> is_free_;
  std::vector<VariableId> waiting_;
  std::vector<VariableId> untested_;  // Those with one cell, last first. There may be very many.
  std::vector<double> widenings_;
  std::vector<std::vector<Reach>> reaches_;  // For each tree: every variable that it met.

  // Of the tree that is being measured.
  std::vector<Interval> extremes_;
  std::vector<int> is_met_;
  std::vector<VariableId> met_;
  std::size_t met_count_ = 0;
};

}  // namespace bbxp
