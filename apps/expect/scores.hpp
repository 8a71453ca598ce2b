#pragma once

// The user's own scores, as text from a table.

#include <optional>
#include <string_view>

namespace bbxp::cli {

/// A number that may have been saved with fewer digits than it had.
struct Score {
  double value = 0;
  double last_place = 0;  ///< The worth of its last digit.

  static std::optional<Score> read(std::string_view text);
  /// Whether `ours` would have been saved as this. `slack` multiplies what is let through.
  [[nodiscard]] bool matches(double ours, double slack = 1) const;
};

}  // namespace bbxp::cli
