#pragma once

#include <string>

#include "bbxp/fit.hpp"
#include "notation/subject.hpp"

namespace bbxp::report {

/// What was inferred and learned. As CSV, it is the table of features.
std::string fit_report(const Dataset& data, const FitOptions& options, const Fit& fit,
                       double seconds, Format format);

}  // namespace bbxp::report
