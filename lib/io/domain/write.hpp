#pragma once

#include <string>

#include "bbxp/domain.hpp"
#include "bbxp/model.hpp"

namespace bbxp {

/// A domain file without its heading. The domain must be valid.
std::string assumption_lines(const Domain& domain, const Model& model);

}  // namespace bbxp
