#pragma once

#include <cstddef>
#include <functional>

#include "bbxp/model.hpp"
#include "bbxp/term.hpp"

namespace bbxp {

/// Whether a rival can take the class from its holder, in a classifier with an output for each.
/// Margins that differ may still give equal probabilities, and a tie goes to the first class.
class Contest {
 public:
  /// Bounds an output's sum, over the rows in question.
  using Sums = std::function<Interval(std::size_t output)>;

  /// `size_of` bounds the size of an output's sum.
  Contest(const Model& model, std::size_t rival, std::size_t holder,
          const std::function<double(std::size_t output)>& size_of);

  /// The rival's margin less the holder's is within rounding() of
  /// `head_start() + scale * (its sum - the holder's)`.
  [[nodiscard]] double head_start() const;
  [[nodiscard]] double rounding() const;

  /// Two margins that are further apart than this cannot both give the largest prediction.
  [[nodiscard]] double widest_tie(const Sums& sums) const;
  /// `tie` is the widest_tie() of these rows, or of more.
  [[nodiscard]] bool rival_loses(const Sums& sums, double tie) const;

 private:
  [[nodiscard]] Interval margins(std::size_t output, const Sums& sums) const;

  const Model& model_;
  std::size_t rival_;
  std::size_t holder_;
  double size_ = 0;  // Bounds both margins and every step towards them.
  double roundoff_;
};

}  // namespace bbxp
