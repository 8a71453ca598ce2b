#pragma once

#include <cstddef>
#include <string>

#include "bbxp/milp.hpp"
#include "milp/conditions.hpp"

namespace bbxp::milp {

/// Writes equations 3 to 5 for one tree, and returns the variable that holds its value.
std::string write_tree(LpWriter& lp, Conditions& conditions, const Forest& forest,
                       std::size_t index, LpOptions::Formulation formulation);

}  // namespace bbxp::milp
