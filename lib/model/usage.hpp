#pragma once

// A model's own missing value and transform, beside those that a caller gives.

#include <array>
#include <string>
#include <string_view>

#include "bbxp/model.hpp"

namespace bbxp {

/// In the order of Transform::Function.
inline constexpr auto transform_names =
    std::to_array<std::string_view>({"none", "exp", "expm1", "sigmoid", "linear"});

/// As `--transform` takes it.
std::string to_text(const Transform& transform);

/// Throws Error if the two disagree, or if the transform is not valid.
Usage with_own(const Ensemble& ensemble, Usage given);
/// The model's usage without what is its own, which says nothing of another model.
Usage given_usage(const Model& model);

}  // namespace bbxp
