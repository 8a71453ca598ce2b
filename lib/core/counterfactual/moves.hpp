#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <vector>

#include "bbxp/counterfactual.hpp"
#include "theory/theory.hpp"

namespace bbxp {

/// In billionths of a feature's scale, so that sums do not depend on their order.
using Distance = std::int64_t;
inline constexpr Distance one_scale = 1'000'000'000;
inline constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// How far a row is from the given one, in both ways of counting.
struct Effort {
  std::int64_t changes = 0;
  Distance distance = 0;

  [[nodiscard]] bool within(Effort limit) const {
    return changes <= limit.changes && distance <= limit.distance;
  }
  friend auto operator<=>(const Effort&, const Effort&) = default;
};

/// Which of the two is meant.
using Measure = std::int64_t Effort::*;

/// The cells that each variable may move to, with the value that it takes there and its distance.
/// Only a value that stays as it is has distance 0.
class Moves {
 public:
  /// Throws Error if the row or the options do not suit the model.
  Moves(const Oracle& oracle, RowView row, const CounterfactualOptions& wanted);

  /// Throws Error if the options suit no row.
  static void validate(const Oracle& oracle, const CounterfactualOptions& wanted);

  /// It may leave a variable no cell.
  [[nodiscard]] const Box& allowed() const { return allowed_; }
  [[nodiscard]] Distance distance(Cell cell) const { return distances_[cell]; }
  [[nodiscard]] Effort effort(const Point& point) const;
  /// The nearest of these cells that is in the box, or their end.
  [[nodiscard]] Cell nearest(CellRange cells, const Box& box) const;
  /// False if the box has no point.
  bool find_nearest(const Box& box, Point& point) const;
  [[nodiscard]] Row row_of(const Point& point) const;

 private:
  struct Freedom {
    bool up = true;
    bool down = true;
    Condition condition{.missing = true};
  };

  static std::vector<Freedom> freedoms(const Theory& theory, const CounterfactualOptions& wanted);
  void add_numbers(const Variable& variable, const Freedom& freedom, double scale);
  void add_categories(const Variable& variable, const Condition& condition);
  void add_missing(const Variable& variable);
  void allow(Cell cell, double value, Distance distance);

  const Theory& theory_;
  Row row_;
  Box allowed_;
  std::vector<double> values_;  // As from Variable::value_in(), but not rounded.
  std::vector<Distance> distances_;
};

}  // namespace bbxp
