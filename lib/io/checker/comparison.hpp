#pragma once

// Claims about an effect or about two models, as claims about the joint model of their pairing.

#include <optional>
#include <vector>

#include "checker/violation.hpp"
#include "pairing/pairing.hpp"

namespace bbxp::checker {

/// Each Forest below is that of setting().
class Joint {
 public:
  /// The setting has a comparison.
  explicit Joint(const Setting& setting, const Deadline& deadline = {});

  /// Of the joint model, with all its outputs.
  [[nodiscard]] const Setting& setting() const { return setting_; }

  /// For both sides under a claim's term. It may have several conditions on one feature.
  [[nodiscard]] Term term_of(const Term& where) const;
  /// It holds every row of that term.
  [[nodiscard]] Box box_of(const Term& where, const Forest& forest) const;

  /// Nothing if the example's rows are not a pair of the effect.
  [[nodiscard]] std::optional<Row> row_of(const Example& example) const;
  /// By the predictions of the original models.
  [[nodiscard]] double value_of(RowView row) const;

  /// No row with such leaves has a value outside.
  [[nodiscard]] Interval bounds(Extremes extremes) const;
  /// Below the interval, and above it. They are valid within the box, while this and the forest
  /// live.
  [[nodiscard]] std::vector<Violation> violations_of(const Interval& interval, const Forest& forest,
                                                     const Box& box) const;

 private:
  ComparisonSetting contrast_;
  Pairing pairing_;
  Setting setting_;
};

}  // namespace bbxp::checker
