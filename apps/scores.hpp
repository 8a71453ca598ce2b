#pragma once

// The user's own scores and labels, as text from a table.

#include <cstddef>
#include <optional>
#include <string_view>

#include "bbxp/model.hpp"

namespace bbxp::cli {

/// The class with this label, or with the number or truth value that the text stands for.
std::optional<std::size_t> find_class(const Classes& classes, std::string_view text);

/// A number that may have been saved with fewer digits than it had.
struct Score {
  double value = 0;
  double last_place = 0;  ///< The worth of its last digit.

  static std::optional<Score> read(std::string_view text);
  /// Whether `ours` would have been saved as this. `slack` multiplies what is let through.
  [[nodiscard]] bool matches(double ours, double slack = 1) const;
};

}  // namespace bbxp::cli
