#include "readers/onnx_trees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "text/quoting.hpp"

namespace bbxp::readers::onnx {
namespace {

[[noreturn]] void fail(std::string_view attribute, std::string cause, std::string remedy = {}) {
  throw Error(
      {.place = std::string(attribute), .cause = std::move(cause), .remedy = std::move(remedy)});
}

/// One of several parallel lists.
template <class Value>
const std::vector<Value>& column(const Operator& node, std::string_view name,
                                 std::vector<Value> Attribute::*values, std::size_t size) {
  const std::vector<Value>& list = node[name].*values;
  if (list.size() == size) return list;
  fail(name, fmt::format("the list has {} items, and needs {}", list.size(), size));
}

std::uint32_t checked_index(std::string_view attribute, std::int64_t value, std::size_t count) {
  if (value >= 0 && std::cmp_less(value, count)) return value;
  fail(attribute, fmt::format("{} is out of range", value));
}

struct Shape {
  std::unordered_map<std::int64_t, std::uint32_t> positions{};  ///< By node id.
  std::vector<Node> nodes{};
  /// By output, then by position.
  std::map<std::size_t, std::unordered_map<std::size_t, float>> weights{};

  [[nodiscard]] std::uint32_t position(std::string_view attribute, std::int64_t id) const {
    if (const auto it = positions.find(id); it != positions.end()) return it->second;
    fail(attribute, fmt::format("node {} is out of range", id));
  }
};

/// The trees, which the file names by ids, in the order in which it lists them.
class Forest {
 public:
  explicit Forest(const Operator& node) {
    const auto& trees = node["nodes_treeids"].integers;
    const auto& ids = column(node, "nodes_nodeids", &Attribute::integers, trees.size());
    for (std::size_t index = 0; index < trees.size(); ++index) {
      if (index == 0 || trees[index] != trees[index - 1]) {
        if (!order_.emplace(trees[index], shapes_.size()).second) {
          fail("nodes_treeids", "a tree's nodes are not listed together");
        }
        shapes_.emplace_back();
      }
      Shape& shape = shapes_.back();
      if (!shape.positions.emplace(ids[index], shape.positions.size()).second) {
        fail("nodes_nodeids", fmt::format("node {} repeats", ids[index]));
      }
    }
  }

  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }
  Shape& find(std::string_view attribute, std::int64_t id) {
    if (const auto it = order_.find(id); it != order_.end()) return shapes_[it->second];
    fail(attribute, fmt::format("tree {} is out of range", id));
  }

 private:
  std::vector<Shape> shapes_;
  std::unordered_map<std::int64_t, std::size_t> order_;
};

Arithmetic::Test test_of(std::string_view mode) {
  if (mode == "BRANCH_LEQ" || mode == "BRANCH_GT") return Arithmetic::Test::less_equal;
  if (mode == "BRANCH_LT" || mode == "BRANCH_GTE") return Arithmetic::Test::less;
  fail("nodes_modes", fmt::format("the mode {} is not supported", cite(mode)),
       "If the model came from XGBoost, LightGBM or CatBoost, use their own file.");
}

void read_splits(const Operator& node, Forest& forest, Ensemble& ensemble) {
  const auto& trees = node["nodes_treeids"].integers;
  const std::size_t size = trees.size();
  const auto& modes = column(node, "nodes_modes", &Attribute::strings, size);
  const auto& features = column(node, "nodes_featureids", &Attribute::integers, size);
  const auto& thresholds = column(node, "nodes_values", &Attribute::floats, size);
  const auto& if_true = column(node, "nodes_truenodeids", &Attribute::integers, size);
  const auto& if_false = column(node, "nodes_falsenodeids", &Attribute::integers, size);
  const auto& nan_is_true = node["nodes_missing_value_tracks_true"].integers;

  std::optional<Arithmetic::Test> test;
  for (std::size_t index = 0; index < size; ++index) {
    Shape& shape = forest.find("nodes_treeids", trees[index]);
    Node& split = shape.nodes.emplace_back();
    if (modes[index] == "LEAF") continue;
    if (test && test != test_of(modes[index])) fail("nodes_modes", "the splits mix < with <=");
    test = test_of(modes[index]);
    split.feature = checked_index("nodes_featureids", features[index], ensemble.features.size());
    split.threshold = thresholds[index];
    split.left = shape.position("nodes_truenodeids", if_true[index]);
    split.right = shape.position("nodes_falsenodeids", if_false[index]);
    split.missing_goes_left = index < nan_is_true.size() && nan_is_true[index] == 1;
    if (modes[index].starts_with("BRANCH_G")) {
      std::swap(split.left, split.right);
      split.missing_goes_left = !split.missing_goes_left;
    }
    if (split.left == 0) fail("nodes_nodeids", "a root is a child, so this is a cycle and no tree");
  }
  if (test) ensemble.arithmetic.test = *test;
}

void read_weights(const Operator& node, std::string_view leaves, std::size_t outputs,
                  Forest& forest) {
  const auto name = [&](std::string_view end) { return fmt::format("{}_{}", leaves, end); };
  const std::string tree_ids = name("treeids");
  const std::string node_ids = name("nodeids");
  const std::string output_ids = name("ids");
  const auto& trees = node[tree_ids].integers;
  const auto& nodes = column(node, node_ids, &Attribute::integers, trees.size());
  const auto& targets = column(node, output_ids, &Attribute::integers, trees.size());
  const auto& weights = column(node, name("weights"), &Attribute::floats, trees.size());
  if (trees.empty()) fail(tree_ids, "the trees have no weights");
  for (std::size_t index = 0; index < trees.size(); ++index) {
    Shape& shape = forest.find(tree_ids, trees[index]);
    const std::size_t leaf = shape.position(node_ids, nodes[index]);
    if (!shape.nodes[leaf].is_leaf())
      continue;  // Old converters wrote these, and runtimes skip them.
    const std::size_t output = checked_index(output_ids, targets[index], outputs);
    if (!shape.weights[output].emplace(leaf, weights[index]).second) {
      fail(node_ids, "a leaf has two weights for one output");
    }
  }
}

}  // namespace

bool read_trees(Reading& reading, const Operator& node, std::string_view leaves,
                Ensemble& ensemble) {
  Forest forest(node);
  read_splits(node, forest, ensemble);
  read_weights(node, leaves, ensemble.base.size(), forest);
  std::vector<bool> always_scored(ensemble.base.size());
  for (const Shape& shape : forest.shapes()) {
    const std::size_t leaf_count = std::ranges::count_if(shape.nodes, &Node::is_leaf);
    for (const auto& entry : shape.weights) {
      const auto& weights = entry.second;
      add_tree(reading, ensemble, shape.nodes, entry.first,
               [&](std::size_t leaf) { return weights.contains(leaf) ? weights.at(leaf) : 0; });
      if (weights.size() == leaf_count) always_scored[entry.first] = true;
    }
  }
  return std::ranges::count(always_scored, false) == 0;
}

}  // namespace bbxp::readers::onnx
