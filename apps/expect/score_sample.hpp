#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expect/scores.hpp"
#include "run/inputs.hpp"

namespace bbxp::cli {

/// One way in which the user's scores may have been made.
struct Scoring {
  std::optional<std::size_t> output{};  ///< Empty if there are several and only labels count.
  bool margin = false;
  double slack = 1;              ///< See Score::matches().
  const Model* model = nullptr;  ///< Instead of the one that was loaded.
  std::function<void(Usage&, const Record&)> change{};

  /// The number that is compared, if there is one.
  [[nodiscard]] std::optional<double> number_of(const Prediction& prediction) const;
  /// Whether the text is that number or, for a classifier, the predicted label.
  [[nodiscard]] bool agrees(const Model& scorer, const Prediction& prediction,
                            const std::string& expected) const;
};

/// Rows with the user's own scores, on which to try ways of scoring.
struct ScoreSample {
  struct Point {
    double ours;
    Score score;
  };

  const Inputs& inputs;
  std::span<const Record> records;  ///< In row order.

  [[nodiscard]] bool fits(const Scoring& scoring, const Record& record) const;
  [[nodiscard]] bool fits(const Scoring& scoring) const;
  /// Empty unless both sides have a number for every row.
  [[nodiscard]] std::vector<Point> points(const Scoring& scoring) const;
};

}  // namespace bbxp::cli
