#pragma once

// LightGBM keeps a list of labels for each pandas category, in the columns' order, but does not say
// which columns those were. An ordered category is a numerical feature, and a categorical feature
// may have been a column of integers.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "readers/reading.hpp"

namespace bbxp::readers {

/// What the file shows of a feature's values in training.
struct SeenValues {
  bool is_categorical = false;
  bool may_be_codes = true;  ///< Its least and greatest are whole numbers, from 0.
  double least = 0;
  double greatest = -1;  ///< Below the least if the file shows none.
};

struct LabelList {
  std::size_t size = 0;
  /// Some label is a number other than its code, so no table would show a wrong pairing.
  bool hides_mistakes = false;
};

struct LabelPairing {
  std::vector<std::size_t> owners{};    ///< The feature of each list, if that is beyond doubt.
  std::vector<std::size_t> in_doubt{};  ///< Otherwise, the features that may have one.
};

/// The categorical features, if there is one for each list and its codes fit.
std::optional<std::vector<std::size_t>> pair_in_order(std::span<const SeenValues> features,
                                                      std::span<const LabelList> lists);

LabelPairing pair_lists(Reading& reading, std::span<const SeenValues> features,
                        std::span<const LabelList> lists);

}  // namespace bbxp::readers
