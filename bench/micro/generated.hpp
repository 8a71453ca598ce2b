#pragma once

#include <cstddef>
#include <vector>

#include "bbxp/model.hpp"

namespace bbxp::bench {

/// A model that looks boosted: a few features matter most, and later trees have smaller leaves.
Model generate_model(std::size_t trees, std::size_t features);

std::vector<Row> generate_rows(std::size_t count, std::size_t features);

}  // namespace bbxp::bench
