#pragma once

// --minus and --plus.

#include "bbxp/difference.hpp"

namespace bbxp::request {

/// The second model gets the offset that the first one's implies.
Comparison compare_models(const Oracle& oracle, const Model& second, bool is_sum,
                          const ComparisonOptions& options);

}  // namespace bbxp::request
