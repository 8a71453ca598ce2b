#pragma once

// A model's own missing value and transform, beside those that a caller gives.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "bbxp/model.hpp"

namespace bbxp {

/// In the order of Transform::Function.
inline constexpr auto transform_names =
    std::to_array<std::string_view>({"none", "exp", "expm1", "sigmoid", "linear"});

/// As the option `transform` takes it.
std::string to_text(const Transform& transform);

/// Throws Error if the two disagree, or if the result is not valid for the ensemble.
Usage with_own(const Ensemble& ensemble, Usage given);

/// Whether the number is the code of one of the feature's labels.
bool is_code_of(const Feature& feature, double number);

/// A model takes the code of a category for missing like any other number. If a label is lost so,
/// this says which.
std::optional<std::string> lost_label(const Feature& feature, double missing);

/// A second model with the offset that it has beside the first.
Model with_offset_beside(const Model& first, const Model& second, bool is_sum);

}  // namespace bbxp
