// LightGBM's text format.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "model/limits.hpp"
#include "readers/formats.hpp"
#include "readers/lightgbm_labels.hpp"
#include "readers/lightgbm_text.hpp"
#include "readers/words.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::readers {
namespace {

using enum Link::Function;

constexpr auto lightgbm_objectives = std::to_array<Objective>({
    {"custom"},
    {"regression"},
    {"regression_l1"},
    {"huber"},
    {"fair"},
    {"quantile"},
    {"mape"},
    {"lambdarank"},
    {"rank_xendcg"},
    {"poisson", exp},
    {"gamma", exp},
    {"tweedie", exp},
    {"cross_entropy", logistic},
    {"xentropy", logistic},
    {"cross_entropy_lambda", softplus},
    {"xentlambda", softplus},
    {"binary", logistic, true},
    {"multiclassova", logistic, true},
    {"multiclass", softmax, true},
});

void read_objective(const Block& header, Ensemble& ensemble) {
  std::vector<std::string_view> words = split_words(header.text("objective"));
  if (words.empty()) words = {"custom"};
  const Objective& objective = find_objective(lightgbm_objectives, words[0]);
  ensemble.origin = fmt::format("LightGBM, {}", objective.name);
  Link& link = ensemble.link;
  link.function = objective.link;
  for (std::string_view word : words) {
    if (word == "sqrt" && link.function == identity) link.function = signed_square;
    if (take_until(word, ':') != "sigmoid" || link.function != logistic) continue;
    link.slope = parse_number(word).value_or(0);
    if (link.slope <= 0) header.fail("objective", "the sigmoid's slope must be a positive number");
  }
  const std::size_t outputs = ensemble.base.size();
  if (header.has("average_output")) {
    link.divisor = static_cast<double>(std::max<std::size_t>(ensemble.trees.size() / outputs, 1));
  }
  if (!objective.classifies) return;
  ensemble.classes.labels = numbered_classes(ensemble);
  if (outputs == 1) {
    ensemble.classes.threshold = class_threshold(ensemble, [](double p) { return p > 1 - p; });
  }
}

/// The members of each of a tree's bitsets.
std::vector<std::vector<Code>> read_category_sets(const Block& tree) {
  const std::size_t count = tree.has("num_cat") ? tree.integer("num_cat", 0, limits::nodes) : 0;
  if (count == 0) return {};
  const auto bounds = tree.integers("cat_boundaries", count + 1, 0, limits::file_bytes);
  if (!std::ranges::is_sorted(bounds)) tree.fail("cat_boundaries", "the values do not rise");
  const auto words = tree.integers("cat_threshold", bounds.back(), 0, UINT32_MAX);
  std::vector<std::vector<Code>> sets(count);
  for (std::size_t set = 0; set < count; ++set) {
    const std::int64_t length = bounds[set + 1] - bounds[set];
    if (length > limits::codes / 32) {
      tree.fail("cat_threshold", fmt::format("a code passes the limit of {}", limits::codes - 1));
    }
    for (Code word = 0; word < length; ++word) {
      for (std::uint32_t bits = words[bounds[set] + word]; bits != 0; bits &= bits - 1) {
        sets[set].push_back(32 * word + std::countr_zero(bits));
      }
    }
  }
  return sets;
}

void set_missing_rule(std::int64_t decision_type, Node& split) {
  enum Missing : std::uint8_t { reads_as_zero, zero_and_nan, nan_only };
  const auto missing = decision_type >> 2;
  const bool default_left = (decision_type & 2) != 0;
  split.missing_goes_left = missing == reads_as_zero ? 0 <= split.threshold : default_left;
  split.zero_is_missing = missing == zero_and_nan;
}

/// The splits come first, in the file's order, and then the leaves.
std::vector<Node> read_nodes(Reading& reading, const Block& tree, std::int64_t features,
                             SplitKinds& kinds) {
  if (tree.has("is_linear") && tree.text("is_linear") != "0") {
    tree.fail("is_linear", "the leaves are linear functions, not constants",
              "Train with linear_tree=False.");
  }
  const std::int64_t leaves = tree.integer("num_leaves", 1, limits::nodes);
  const std::int64_t splits = leaves - 1;
  const auto values = tree.numbers("leaf_value", leaves);
  const auto tested = tree.integers("split_feature", splits, 0, features - 1);
  const auto thresholds = tree.numbers("threshold", splits);
  const auto types = tree.integers("decision_type", splits, 0, 11);
  const auto lefts = tree.integers("left_child", splits, -leaves, splits - 1);
  const auto rights = tree.integers("right_child", splits, -leaves, splits - 1);
  const auto sets = read_category_sets(tree);
  const auto node_of = [&](std::int64_t child) { return child < 0 ? splits - child - 1 : child; };

  std::vector<Node> nodes(splits + leaves);
  for (std::int64_t leaf = 0; leaf < leaves; ++leaf) nodes[splits + leaf].value = values[leaf];
  for (std::int64_t index = 0; index < splits; ++index) {
    Node& split = nodes[index];
    split.feature = tested[index];
    split.threshold = thresholds[index];
    split.left = node_of(lefts[index]);
    split.right = node_of(rights[index]);
    if (split.left == 0)
      tree.fail("left_child", "the root is a child, so this is a cycle and no tree");
    const bool categorical = (types[index] & 1) != 0;
    kinds.record(split.feature, categorical);
    if (!categorical) {
      set_missing_rule(types[index], split);
      continue;
    }
    if (split.threshold < 0 || split.threshold >= static_cast<double>(sets.size())) {
      tree.fail("threshold", fmt::format("set {} is out of range", split.threshold));
    }
    split.categories = sets[static_cast<std::size_t>(split.threshold)];
    reading.charge(split.categories.size(), sizeof(Code));
  }
  return nodes;
}

std::vector<Feature> read_features(Reading& reading, const Block& header) {
  const std::size_t count = header.integer("max_feature_idx", 0, INT32_MAX) + 1;
  std::vector<Feature> features = make_features(reading, count);
  const std::vector<std::string_view> names = header.words("feature_names", count);
  bool named = false;
  for (std::size_t index = 0; index < count && !named; ++index) {
    named = names[index] != fmt::format("Column_{}", index);
  }
  for (std::size_t index = 0; index < count && named; ++index) features[index].name = names[index];
  return features;
}

}  // namespace

Ensemble read_lightgbm(Reading& reading, std::string_view text) {
  const LightgbmText file = split_lightgbm(text);
  const Block& header = file.header;
  const std::string_view version = header.text("version");
  if (header.has("version") && version != "v2" && version != "v3" && version != "v4") {
    header.fail("version", fmt::format("version {} is not supported", cite(version)),
                "bbxp reads v2 to v4.");
  }
  const std::size_t outputs =
      header.integer(header.has("num_tree_per_iteration") ? "num_tree_per_iteration" : "num_class",
                     1, limits::outputs);
  const std::size_t listed = split_words(header.text("tree_sizes")).size();
  if (file.trees.size() % outputs != 0 || (listed > 0 && listed != file.trees.size())) {
    header.fail("tree_sizes", fmt::format("the header does not fit {} trees", file.trees.size()));
  }

  Ensemble ensemble{.features = read_features(reading, header),
                    .base = std::vector<double>(outputs),
                    .arithmetic = {.zero_band = 1e-35F}};
  const auto infos = header.words("feature_infos", ensemble.features.size());
  const LightgbmCategories categories{infos, file.categorical_feature, file.pandas_categorical};
  declare_categorical(categories, ensemble.features);
  SplitKinds kinds(ensemble.features);
  for (const Block& tree : file.trees) {
    ensemble.trees.push_back({read_nodes(reading, tree, std::ssize(ensemble.features), kinds),
                              ensemble.trees.size() % outputs});
  }
  read_objective(header, ensemble);
  // The labels come last. Were they lost, cells that hold integer labels would pass for codes.
  if (file.lacks_ending && !reading.options().codes &&
      std::ranges::count(ensemble.features, Feature::Kind::categorical, &Feature::kind) > 0) {
    throw Error("the file is truncated before the labels of its categories",
                "Save it again, or give the categories as codes, with `codes`.");
  }
  try {
    pair_labels(reading, categories, ensemble);
  } catch (const Error& error) {
    throw Error({.place = "pandas_categorical",
                 .cause = error.problem().cause,
                 .remedy = error.problem().remedy});
  }
  return ensemble;
}

}  // namespace bbxp::readers
