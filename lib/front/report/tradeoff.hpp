#pragma once

#include "bbxp/tradeoff.hpp"
#include "notation/subject.hpp"

namespace bbxp::report {

/// As CSV, it has a line for each step.
Entry tradeoff(Format format, const Subject& subject, const Oracle& oracle, const Tradeoff& found);

}  // namespace bbxp::report
