#pragma once

#include <cstddef>
#include <string_view>

#include "bbxp/model.hpp"

namespace bbxp {

/// Throws Error if a model has more `things` than the limit.
void check_count(std::string_view things, std::size_t count, std::size_t limit);

/// Throws Error unless the ensemble is well formed and within the limits. Drops unreachable nodes,
/// puts parents first, sorts categories, and rounds leaves and bases to the sum's precision.
void validate_and_normalise(Ensemble& ensemble);

/// Throws Error unless the model accepts the row.
void validate_row(const Model& model, RowView row);

}  // namespace bbxp
