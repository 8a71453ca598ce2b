#pragma once

#include <string>

#include "expect/score_sample.hpp"

namespace bbxp::cli {

/// For a sample that `ours` does not fit: tries the usual mistakes, and names one that explains
/// every row of it.
std::string likely_cause(const ScoreSample& sample, const Scoring& ours);

}  // namespace bbxp::cli
