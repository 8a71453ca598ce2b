#pragma once

#include <vector>

#include "checker/variable.hpp"
#include "theory/theory.hpp"

namespace bbxp::proof {

/// The theory's cells as a certificate states them, so that both number them alike.
std::vector<checker::Partition> partitions_of(const Theory& theory, const Deadline& deadline);

}  // namespace bbxp::proof
