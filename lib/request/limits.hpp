#pragma once

// The limits of the work that comes with an answer, from the answer's own.

#include <atomic>

#include "bbxp/queries.hpp"

namespace bbxp::request {

/// A proof takes several times as long as its answer did.
QueryOptions limits_of_proofs(const QueryOptions& answer, const std::atomic<bool>& cancel);
/// For each of the trade-off and the counterfactual that a page adds to a row.
QueryOptions limits_of_page(QueryOptions answer);

}  // namespace bbxp::request
