#pragma once

// What a user should check about the columns that were read.

#include <string>
#include <vector>

#include "bbxp/fit.hpp"

namespace bbxp::learn {

/// What is doubtful about a feature, to follow its name in a notice; empty if nothing is.
std::string warning_about_feature(const DataColumn& column);
/// The same for labels alone, such as those of a target.
std::string warning_about_labels(const std::vector<std::string>& labels);

}  // namespace bbxp::learn
