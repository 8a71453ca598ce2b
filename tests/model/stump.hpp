#pragma once

#include "bbxp/ensemble.hpp"

namespace bbxp::test {

/// Worth 1 where x <= threshold, and 2 elsewhere.
inline Ensemble stump(double threshold = 0.5) {
  const Node split{.threshold = threshold, .left = 1, .right = 2};
  return {.features = {{.name = "x"}}, .trees = {{.nodes = {split, {.value = 1}, {.value = 2}}}}};
}

}  // namespace bbxp::test
