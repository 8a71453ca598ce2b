#pragma once

#include "search/restriction.hpp"
#include "search/slab.hpp"
#include "search/subproblem.hpp"

namespace bbxp {

/// The rows that a search is after. Costs only estimate the framework's arithmetic, so between
/// certain() and ceiling() the goal judges rows and boxes exactly. Called from many threads.
class Goal {
 public:
  /// The ceiling of a goal that wants nothing more.
  static constexpr Cost met = -impossible;

  virtual ~Goal() = default;

  [[nodiscard]] virtual Weights weights() const = 0;
  /// No row that costs more is wanted. It never rises.
  [[nodiscard]] virtual Cost ceiling() const = 0;
  /// Every row that costs no more is wanted.
  [[nodiscard]] virtual Cost certain() const = 0;

  /// Takes the row if it is wanted, and says whether it was.
  virtual bool offer(const Point& point) = 0;
  /// True only if the box holds no wanted row.
  [[nodiscard]] virtual bool rules_out(const Box& box) const = 0;

  /// If not null, one wanted row is enough for each cell of this slab.
  [[nodiscard]] virtual Slab* slab() const { return nullptr; }
};

}  // namespace bbxp
