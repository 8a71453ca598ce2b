#pragma once

#include <span>
#include <vector>

#include "queries/generator.hpp"
#include "search/neighbours.hpp"

namespace bbxp::concise {

/// A row that moves, one variable at a time, towards one way out of the target. It proves nothing,
/// and costs far less than a search.
class HillClimber {
 public:
  /// One for each of the question's goals, at its row. They are to stay in the room.
  static std::vector<HillClimber> for_goals(Instance& instance, const Box& room);

  [[nodiscard]] const Point& point() const { return neighbours_.point(); }
  void move_to(const Point& point) { neighbours_.move_to(point); }
  void move(VariableId id, Cell cell) { neighbours_.move(id, cell); }

  /// As in Goal.
  [[nodiscard]] Cost cutoff() const { return cutoff_; }
  [[nodiscard]] bool is_witness() const { return instance_.violations.leaves_target(point()); }
  /// The row's cost in each cell of a variable that has several, from the first.
  std::span<const Cost> along(VariableId id) { return neighbours_.along(id); }

  /// Moves each variable that is outside the box to its cheapest cell inside.
  void enter(const Box& box);
  /// Enters the box, and then moves to cheaper cells of it for as long as there are any.
  void climb(const Box& box);
  /// Moves into the box if it finds a witness there, and otherwise stays where it is.
  bool find_witness_in(const Box& box);

 private:
  HillClimber(const Instance& instance, const Neighbours& start, const Goal& goal)
      : instance_(instance), neighbours_(start, goal.weights()), cutoff_(goal.cutoff()) {}

  /// False if the variable is in its cheapest cell already.
  bool step(VariableId id, const Box& box);

  const Instance& instance_;
  Neighbours neighbours_;
  Cost cutoff_;
};

}  // namespace bbxp::concise
