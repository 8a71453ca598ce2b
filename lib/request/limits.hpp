#pragma once

// How an answer's time limit is shared with its proofs and its part of a page.

#include <atomic>
#include <span>
#include <vector>

#include "bbxp/certificate.hpp"
#include "request/options.hpp"

namespace bbxp::request {

/// For the search of an answer. If that is to be proven too, it gets half of the time.
QueryOptions limits_of_search(const Options& options);

/// Of those, for each of the trade-off and the counterfactual that a page adds to a row,
QueryOptions limits_of_page(QueryOptions search);
/// and for the row's explanation beside them.
QueryOptions limits_beside_page(QueryOptions search);

const Statistics& statistics_of(const RuleVerdict& verdict);

/// A proof for each claim, in the other half of the time and what the search has left of its own.
/// Those that it does not reach are incomplete, and empty.
std::vector<Proof> prove_all(const Prover& prover, std::span<const Claim> claims,
                             const QueryOptions& search, const Statistics& used,
                             const std::atomic<bool>& cancel);

}  // namespace bbxp::request
