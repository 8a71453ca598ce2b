#pragma once

#include <utility>

#include "bbxp/ensemble.hpp"
#include "readers/json.hpp"

namespace bbxp::readers {

/// Major and minor.
using XgboostVersion = std::pair<int, int>;

/// Sets the link, the classes and the values of `base`, which must have its size already.
void read_xgboost_objective(const Json& learner, XgboostVersion version, Ensemble& ensemble);

}  // namespace bbxp::readers
