#include "generated.hpp"

#include <cmath>
#include <cstdint>
#include <random>
#include <utility>

namespace bbxp::bench {
namespace {

constexpr int depth = 5;
/// Inputs lie from 0 to this, and thresholds are whole, like the borders of a histogram.
constexpr int bins = 64;

class Grower {
 public:
  explicit Grower(std::size_t features) : spans_(features, {0, bins}) {
    std::vector<double> importance(features);
    for (std::size_t rank = 0; rank < features; ++rank) importance[rank] = 1 / (rank + 1.0);
    feature_ = {importance.begin(), importance.end()};
  }

  Tree grow(double step) {
    Tree tree;
    grow(tree, 0, 0, step);
    return tree;
  }

 private:
  /// A split moves its two sides apart by less than its parent did, so near leaves are alike.
  std::uint32_t grow(Tree& tree, int level, double value, double step) {
    const auto index = static_cast<std::uint32_t>(tree.nodes.size());
    tree.nodes.push_back({.value = value});
    const std::uint32_t feature = feature_(random_);
    const auto [lo, hi] = spans_[feature];
    if (level == depth || hi - lo < 2) return index;

    const int threshold = std::uniform_int_distribution(lo + 1, hi - 1)(random_);
    const double effect = std::normal_distribution(0.0, step)(random_);
    spans_[feature] = {lo, threshold};
    const std::uint32_t left = grow(tree, level + 1, value - effect, step * 0.7);
    spans_[feature] = {threshold, hi};
    const std::uint32_t right = grow(tree, level + 1, value + effect, step * 0.7);
    spans_[feature] = {lo, hi};
    tree.nodes[index] = {.feature = feature,
                         .threshold = static_cast<double>(threshold),
                         .left = left,
                         .right = right};
    return index;
  }

  std::mt19937 random_{1};
  std::discrete_distribution<std::uint32_t> feature_;
  std::vector<std::pair<int, int>> spans_;  ///< What the path so far leaves of each feature.
};

}  // namespace

Model generate_model(std::size_t trees, std::size_t features) {
  Ensemble ensemble{.features = std::vector<Feature>(features)};
  Grower grower(features);
  for (std::size_t tree = 0; tree < trees; ++tree) {
    ensemble.trees.push_back(grower.grow(1 / (1 + tree / 10.0)));
  }
  return Model(std::move(ensemble));
}

std::vector<Row> generate_rows(std::size_t count, std::size_t features) {
  std::mt19937 random(2);
  std::vector<Row> rows(count, Row(features));
  for (Row& row : rows) {
    for (double& value : row) value = std::uniform_real_distribution<>(0, bins)(random);
  }
  return rows;
}

}  // namespace bbxp::bench
