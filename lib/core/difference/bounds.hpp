#pragma once

#include <array>
#include <optional>
#include <span>

#include "pairing/pairing.hpp"

namespace bbxp {

/// What is known of the rows of a box.
struct Extent {
  std::array<Interval, 2> sums{};  ///< Of each side, in its own arithmetic.
  Interval gap{};                  ///< Of the sides' levels, each times its sign, added.
  double noise = 0;                ///< That gap is within this of output 2.
};

/// The search's bounds on the value of a pairing, which must outlive this.
class ValueBounds {
 public:
  explicit ValueBounds(const Pairing& pairing) : pairing_(pairing) {}

  /// From the least and the greatest leaf that the box reaches in each tree of the joint model.
  [[nodiscard]] Extent extent(std::span<const Interval> leaves) const;
  /// Of all rows, from the sides' own trees. It says nothing of the gap.
  [[nodiscard]] Extent extent_of_sides() const;
  /// No value times the sign is greater. It is the value itself, times the sign, at a single row.
  [[nodiscard]] double bound(const Extent& extent, int sign) const;
  /// The same for those rows whose output 2, added up without rounding and times the sign, is at
  /// most `gap`.
  [[nodiscard]] double bound_under(Extent extent, int sign, double gap) const;
  /// If a row's value times the sign is above `limit`, that output times the sign is above the
  /// result. Nothing if no row's value is.
  [[nodiscard]] std::optional<double> gap_to_pass(const Extent& extent, int sign,
                                                  double limit) const;
  /// Whether no number comes near overflow or underflow.
  [[nodiscard]] bool is_moderate(const Extent& extent) const;
  /// How much rounding can move a value whose sides have these sums.
  [[nodiscard]] double blur(const std::array<double, 2>& sums, double noise) const;

 private:
  const Pairing& pairing_;
};

}  // namespace bbxp
