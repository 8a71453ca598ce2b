#pragma once

#include "search/budget.hpp"
#include "search/goal.hpp"
#include "theory/forest.hpp"

namespace bbxp {

/// Searches a box on the whole model, in the framework's own arithmetic. This is slow, and is left
/// only the rows whose costs are too close to call. False if the budget ran out.
bool settle(const Forest& forest, Goal& goal, const Box& box, Budget& budget);

}  // namespace bbxp
