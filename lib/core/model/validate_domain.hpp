#pragma once

#include "bbxp/domain.hpp"
#include "bbxp/model.hpp"

namespace bbxp {

/// Throws Error unless the domain is well formed, fits the model and leaves each feature a value.
void validate_domain(const Domain& domain, const Model& model);

/// The parts of that check which concern one assumption or one group alone.
void validate_assumption(const Assumption& assumption, const Model& model);
void validate_group(const OneHotGroup& group, const Model& model);

}  // namespace bbxp
