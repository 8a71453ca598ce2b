#pragma once

#include "search/goal.hpp"
#include "search/node_processor.hpp"

namespace bbxp {

/// Descends to a good row of the node, leaves it in `point`, and says whether the goal took it.
/// Every row that a goal takes lowers its cutoff or closes cells of its extension.
bool offer_good_row(NodeProcessor& node, const Subproblem& problem, const Forest& forest,
                    Goal& goal, Point& point);

}  // namespace bbxp
