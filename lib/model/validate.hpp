#pragma once

#include "bbxp/model.hpp"

namespace bbxp {

/// Throws Error unless the ensemble is well formed and within the limits. Drops unreachable nodes,
/// puts parents first, sorts categories, and rounds leaves and bases to the sum's precision.
void validate_and_normalise(Ensemble& ensemble);

/// Throws Error unless the model accepts the row.
void validate_row(const Model& model, RowView row);

}  // namespace bbxp
