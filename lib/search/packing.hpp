#pragma once

#include "search/restriction.hpp"

namespace bbxp {

/// Writes the selected leaves and the open views as a subproblem of their own.
/// False if some tree or variable has nothing left.
bool pack(Restriction::State& state, Instructions instructions, Subproblem& child);

}  // namespace bbxp
