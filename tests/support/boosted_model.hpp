#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "bbxp/model.hpp"

namespace bbxp::test {

struct BoostedShape {
  std::size_t trees = 60;
  std::size_t features = 8;
  int depth = 5;
  /// Each tree keeps to one of this many equal groups of features.
  std::size_t groups = 1;
};

/// A model too large for brute force, with XGBoost's arithmetic and thresholds from 1 to 31.
inline Model boosted_model(BoostedShape shape, std::uint32_t seed = 1) {
  std::mt19937 engine(seed);
  Ensemble ensemble{.features = std::vector<Feature>(shape.features),
                    .arithmetic = {.input = Precision::f32,
                                   .test = Arithmetic::Test::less,
                                   .sum = Precision::f32,
                                   .output = Precision::f32}};
  const std::size_t width = shape.features / shape.groups;
  const std::uint32_t splits = (1U << shape.depth) - 1;
  for (std::size_t index = 0; index < shape.trees; ++index) {
    Tree& tree = ensemble.trees.emplace_back();
    for (std::uint32_t node = 0; node < splits; ++node) {
      tree.nodes.push_back(
          {.feature = static_cast<std::uint32_t>(index % shape.groups * width + engine() % width),
           .threshold = 1.0 + engine() % 31,
           .left = 2 * node + 1,
           .right = 2 * node + 2});
    }
    for (std::uint32_t leaf = 0; leaf <= splits; ++leaf) {
      tree.nodes.push_back(
          {.value = (engine() / 2147483648.0 - 1) * std::pow(0.1, 1.0 * index / shape.trees)});
    }
  }
  return Model(std::move(ensemble));
}

}  // namespace bbxp::test
