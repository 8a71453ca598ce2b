#pragma once

// Two sides, which are one model on two rows or two models on one row, as a single plain model.
// Proofs about a comparison rest on this folder.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bbxp/difference.hpp"
#include "model/deadline.hpp"

namespace bbxp {

/// One output of a model, and the way that it reads a row of the joint model.
struct Side {
  /// The number as a function of the level, but for rounding.
  enum class Curve : std::uint8_t { line, exp, logistic, other };

  Model model;
  std::size_t output = 0;
  bool margin = false;  ///< Its number is the margin, and not the prediction.
  int sign = 1;         ///< Of its number in the value.
  /// For each of its features, and then each one-hot group, the joint model's.
  std::vector<std::size_t> places{};
  /// For a feature whose joint codes are not its own: its input for each label, then for any other.
  std::vector<std::vector<double>> inputs{};

  /// From the sum of its trees. Monotone, rising or falling.
  [[nodiscard]] double number(double sum) const;
  /// The last step from the sum to the number that is linear. The number rises with it.
  [[nodiscard]] double level(double sum) const;
  /// Of the level against the sum.
  [[nodiscard]] double slope() const;
  [[nodiscard]] Curve curve() const;
  /// Whether its number is e to the power of its level.
  [[nodiscard]] bool has_log_link() const;
};

/// What is known of the rows of a box.
struct Extent {
  std::array<Interval, 2> sums{};  ///< Of each side, in its own arithmetic.
  Interval gap{};                  ///< Of the sides' levels, each times its sign, added.
  double noise = 0;                ///< That gap is within this of output 2.
};

/// Outputs 0 and 1 of the joint model hold the trees of the sides, in order, with their own leaves.
/// Output 2 holds trees for the gap. If both sides are on a line, the gap is the value.
struct Pairing {
  static constexpr std::size_t gap_output = 2;

  Model joint;
  Domain domain{};  ///< Of the joint model.
  std::array<Side, 2> sides;
  bool ratio = false;
  /// Each tree of the gap is one tree of each side, and the sides differ in nothing but leaves.
  bool aligned = false;
  /// The second side reads the greater of its changed feature and the first side's.
  bool rising = false;
  /// No sum, level or gap is ever rounded, as with leaves that are small whole numbers.
  bool noiseless = false;
  /// Pairing the trees can take long, so it waits for with_trees(). Until then, the joint model has
  /// only its features, and the flags that speak of trees are false.
  bool has_trees = false;

  /// Throws Error if the trees grow too large.
  [[nodiscard]] Pairing with_trees(const Deadline& deadline = {}) const;

  /// The joint term under which both sides satisfy `where`, and each its own of `from` and `to`.
  [[nodiscard]] Term term(const Term& where, const Term& from = {}, const Term& to = {}) const;
  [[nodiscard]] Row row_of(std::size_t side, RowView joint_row) const;

  /// From the number of each side.
  [[nodiscard]] double value(double first, double second) const;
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
};

/// The joint model has the side's features, then a copy of each that changes.
Pairing pair_rows(const Side& side, const Domain& domain, const Effect& effect, bool ratio);

/// The joint model has the features of the first side, then those that only the second has.
/// The domain is of the first, and `sign` is the second's. Behind a link that is not linear, both
/// sides are about margins, unless they are for a ratio.
Pairing pair_models(const Side& first, const Model& second, int sign, const Domain& domain,
                    const ComparisonOptions& options);

}  // namespace bbxp
