// Rows on which to compare a model with the object that it was read from.

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <random>

#include "binding.hpp"
#include "model/arithmetic.hpp"
#include "model/features.hpp"

namespace bbxp::python {
namespace {

class Prober {
 public:
  explicit Prober(const Model& model) : model_(model), splits_(model.features().size()) {
    for (const Tree& tree : model.ensemble().trees) {
      for (const Node& node : tree.nodes) {
        if (is_usable(node)) splits_[node.feature].push_back(&node);
      }
    }
  }

  /// Each value is at the edge of some split, and one is at that of a split which the row reaches.
  Row next(bool with_gaps) {
    const Ensemble& ensemble = model_.ensemble();
    Row row(splits_.size());
    for (std::size_t feature = 0; feature < row.size(); ++feature) {
      const std::vector<const Node*>& own = splits_[feature];
      if (!own.empty() && below(16) > 0) row[feature] = edge_of(*own[below(own.size())]);
      if (with_gaps && !ensemble.features[feature].never_missing && below(4) == 0)
        row[feature] = missing_value;
    }
    if (!ensemble.trees.empty()) move_to_an_edge(ensemble.trees[below(ensemble.trees.size())], row);
    // A value that means missing would be refused with the rest of its row.
    for (std::size_t feature = 0; feature < row.size(); ++feature) {
      if (ensemble.features[feature].never_missing && std::isnan(round_input(model_, row[feature])))
        row[feature] += 1;
    }
    return row;
  }

 private:
  static bool is_usable(const Node& node) {
    return !node.is_leaf() && std::abs(node.threshold) < far_out;
  }

  std::size_t below(std::size_t count) { return random_() % count; }

  void move_to_an_edge(const Tree& tree, Row& row) {
    const Node* chosen = nullptr;
    std::size_t depth = 0;
    for (const Node* node = tree.nodes.data(); !node->is_leaf();) {
      if (is_usable(*node) && below(++depth) == 0) chosen = node;
      const bool left =
          goes_left(model_.ensemble(), *node, round_input(model_, row[node->feature]));
      node = &tree.nodes[left ? node->left : node->right];
    }
    if (chosen != nullptr) row[chosen->feature] = edge_of(*chosen);
  }

  double edge_of(const Node& split) {
    const Feature& feature = model_.features()[split.feature];
    if (!feature.labels.empty()) return static_cast<double>(below(feature.labels.size()));
    if (feature.kind == Feature::Kind::categorical)
      return split.categories.empty() ? 0 : split.categories[below(split.categories.size())];
    const double towards = std::array{-infinity, split.threshold, infinity}[below(3)];
    if (model_.ensemble().arithmetic.input == Precision::f64)
      return std::nextafter(split.threshold, towards);
    return std::nextafter(static_cast<float>(split.threshold), static_cast<float>(towards));
  }

  const Model& model_;
  std::vector<std::vector<const Node*>> splits_;
  std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the rows are to repeat.
};

}  // namespace

nb::object probe_rows(const Model& model, std::size_t count) {
  Prober prober(model);
  std::vector<double> values;
  for (std::size_t index = 0; index < count; ++index)
    std::ranges::copy(prober.next(/*with_gaps=*/index % 3 == 2), std::back_inserter(values));
  return to_array(std::move(values), count, model.features().size());
}

}  // namespace bbxp::python
