#pragma once

#include <utility>

#include "bbxp/fit.hpp"
#include "request/host.hpp"

namespace bbxp::front {

/// Checks the options against each other, which is worth doing before a large table is read.
FitOptions fit_options(const Request& request);
/// The model and its report, which does not hold on to the data.
std::pair<Model, Answer> learn_model(const Dataset& data, FitOptions options, Host& host);

}  // namespace bbxp::front
