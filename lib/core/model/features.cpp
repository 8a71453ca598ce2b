#include "model/features.hpp"

#include <algorithm>
#include <cmath>

#include "bbxp/term.hpp"
#include "model/arithmetic.hpp"

namespace bbxp {

Interval leaf_range(const Tree& tree) {
  Interval leaves{infinity, -infinity};
  for (const Node& node : tree.nodes) {
    if (node.is_leaf()) leaves = {std::min(leaves.lo, node.value), std::max(leaves.hi, node.value)};
  }
  return leaves;
}

std::vector<std::string> names_of(std::span<const Feature> features) {
  std::vector<std::string> names;
  names.reserve(features.size());
  for (const Feature& feature : features) names.push_back(feature.name);
  return names;
}

std::vector<double> spreads_in(const Model& model, std::span<const Row> rows) {
  std::vector<Interval> seen(model.features().size(), {infinity, -infinity});
  for (const Row& row : rows) {
    for (std::size_t feature = 0; feature < seen.size(); ++feature) {
      const double value = row[feature];
      if (!std::isfinite(round_input(model, value))) continue;
      seen[feature] = {std::min(seen[feature].lo, value), std::max(seen[feature].hi, value)};
    }
  }
  std::vector<double> spreads;
  spreads.reserve(seen.size());
  for (const Interval& values : seen) spreads.push_back(std::max(values.hi - values.lo, 0.0));
  return spreads;
}

}  // namespace bbxp
