#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "difference/bounds.hpp"
#include "search/leaf_masks.hpp"

namespace bbxp {

/// On a curve, the value depends on where the levels are, and not only on their gap. Its tangent is
/// `(1 - weight) * gap + weight * level`, for the signed level of the side where it is steeper.
struct Tangent {
  std::size_t side = 0;
  double weight = 0;

  /// For the rows near one whose sides have these sums. It has no weight if the gap will do.
  static Tangent at(const Pairing& pairing, const std::array<double, 2>& sums);
};

/// The sum of trees that a search sees in place of the value: the gap, or a tangent.
class Linearisation {
 public:
  /// The forest is that of the joint model. The pairing must outlive this.
  Linearisation(const Pairing& pairing, const Forest& forest, const Tuning& tuning,
                const Deadline& deadline, Tangent tangent = {});
  Linearisation(const Linearisation&) = delete;
  Linearisation& operator=(const Linearisation&) = delete;

  /// Its trees are of the gap's output.
  [[nodiscard]] const LeafMasks& masks() const { return masks_; }
  /// Of the sum times the sign.
  [[nodiscard]] Estimate estimate(int sign) const;

  // As in ValueBounds, for this sum.
  [[nodiscard]] double bound_under(const Extent& extent, int sign, double sum) const;
  [[nodiscard]] std::optional<double> sum_to_pass(const Extent& extent, int sign,
                                                  double limit) const;

 private:
  /// It stops tightening the bound once that is at most `enough`.
  [[nodiscard]] double bound_by_slices(Extent extent, int sign, double sum, double enough) const;

  const Pairing& pairing_;
  Tangent tangent_;
  Forest forest_;
  LeafMasks masks_;
};

}  // namespace bbxp
