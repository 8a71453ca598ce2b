#pragma once

#include <map>
#include <optional>

#include "bbxp/verify.hpp"
#include "checker/forest.hpp"
#include "queries/compiled.hpp"
#include "search/budget.hpp"

namespace bbxp::proof {

/// For each cell that could loosen the claim's simplified term, a row there that leaves the target.
/// Nothing if the budget ran out. Throws Error if the term is not minimal.
std::optional<std::map<Cell, Row>> find_witnesses(const Oracle& oracle, const Claim& claim,
                                                  const checker::Forest& forest, Budget& budget);

}  // namespace bbxp::proof
