// CatBoost's JSON.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/limits.hpp"
#include "model/validate.hpp"
#include "readers/catboost_features.hpp"
#include "readers/formats.hpp"
#include "text/numbers.hpp"

namespace bbxp::readers {
namespace {

using enum Link::Function;

constexpr auto losses = std::to_array<Objective>({
    {"RMSE"},
    {"MAE"},
    {"MAPE"},
    {"Huber"},
    {"Quantile"},
    {"Expectile"},
    {"Lq"},
    {"LogCosh"},
    {"MultiRMSE"},
    {"MultiQuantile"},
    {"QueryRMSE"},
    {"PairLogit"},
    {"YetiRank"},
    {"Poisson", exp},
    {"Tweedie", exp},
    {"MultiLogloss", logistic},
    {"Logloss", logistic, true},
    {"CrossEntropy", logistic, true},
    {"MultiClassOneVsAll", logistic, true},
    {"MultiClass", softmax, true},
});

void read_class_labels(const Json& info, Ensemble& ensemble) {
  ensemble.classes.labels = numbered_classes(ensemble);
  const std::optional<Json> parameters = info.find("class_params");
  if (!parameters) return;
  const std::vector<Json> names = parameters->items_of("class_names");
  std::vector<Json> labels = parameters->items_of("class_to_label");
  if (!names.empty()) {
    for (Json& label : labels) label = names[label.index(names.size())];
  }
  if (!labels.empty()) set_labels(ensemble.classes, labels);
}

void read_loss(const Json& info, Ensemble& ensemble) {
  if (!info.find("params")) {
    throw Error("the file does not name its loss function, so its link is unknown",
                "Models from sum_models lack it; save the models that were trained.");
  }
  const Objective& loss = find_objective(losses, info["params"]["loss_function"]["type"].string());
  ensemble.origin = fmt::format("CatBoost, {}", loss.name);
  ensemble.link.function = loss.link;
  if (!loss.classifies) return;
  read_class_labels(info, ensemble);
  ensemble.classes.by_margin = ensemble.base.size() > 1;
  if (const auto text = info.find("binclass_probability_threshold")) {
    const double probability = parse_number(text->label()).value_or(-1);
    if (probability < 0 || probability > 1) text->fail("expected a probability");
    ensemble.classes.threshold = -std::log(1 / probability - 1);
  }
}

/// Each level of an oblivious tree has one test. The last is the highest bit of a leaf's index, so
/// with that at the root the leaves are in the file's order.
void add_oblivious_tree(Reading& reading, const CatboostFeatures& features, const Json& tree,
                        Ensemble& ensemble) {
  constexpr std::size_t deepest = 24;
  std::vector<Json> splits = tree.items_of("splits");
  if (splits.size() > deepest)
    tree.fail(fmt::format("the tree passes the depth limit of {}", deepest));
  const std::size_t outputs = ensemble.base.size();
  const std::size_t leaves = std::size_t{1} << splits.size();
  const std::vector<Json> values = tree["leaf_values"].items(leaves * outputs);

  std::vector<Node> shape;
  shape.reserve(2 * leaves - 1);
  std::ranges::reverse(splits);
  for (const Json& split : splits) {
    Node node = features.read_split(split, 2 * shape.size() + 1, 2 * shape.size() + 2);
    for (const std::size_t level_end = 2 * shape.size() + 1; shape.size() < level_end;) {
      shape.push_back(node);
      node.left += 2;
      node.right += 2;
    }
  }
  shape.resize(2 * leaves - 1);
  for (std::size_t output = 0; output < outputs; ++output) {
    add_tree(reading, ensemble, shape, output, [&](std::size_t node) {
      return values[(node + 1 - leaves) * outputs + output].f64();
    });
  }
}

void add_nested_tree(Reading& reading, const CatboostFeatures& features, const Json& root,
                     Ensemble& ensemble) {
  const std::size_t outputs = ensemble.base.size();
  std::vector<Json> queue{root};
  std::vector<Node> shape;
  std::vector<std::vector<Json>> values;
  while (shape.size() < queue.size()) {
    const Json entry = queue[shape.size()];
    values.emplace_back();
    if (const auto split = entry.find("split")) {
      shape.push_back(features.read_split(*split, queue.size(), queue.size() + 1));
      queue.insert(queue.end(), {entry["left"], entry["right"]});
    } else {
      shape.emplace_back();
      values.back() = entry["value"].as_list();
      if (values.back().size() != outputs)
        entry.fail("the leaf's size is not the number of outputs");
    }
  }
  for (std::size_t output = 0; output < outputs; ++output) {
    add_tree(reading, ensemble, shape, output,
             [&](std::size_t node) { return values[node][output].f64(); });
  }
}

}  // namespace

Ensemble read_catboost(Reading& reading, const Json& root) {
  Ensemble ensemble{.arithmetic = {.input = Precision::f32, .base_last = true}};
  const CatboostFeatures features(reading, root["features_info"], ensemble.features);

  const std::vector<Json> scale_and_bias = root["scale_and_bias"].items(2);
  ensemble.arithmetic.scale = scale_and_bias[0].f64();
  ensemble.base.clear();
  for (const Json& bias : scale_and_bias[1].as_list()) ensemble.base.push_back(bias.f64());
  if (ensemble.base.empty()) ensemble.base = {0.0};
  check_count("outputs", ensemble.base.size(), limits::outputs);
  read_loss(root["model_info"], ensemble);

  const bool oblivious = !root.find("trees");
  for (const Json& tree : root[oblivious ? "oblivious_trees" : "trees"].items()) {
    (oblivious ? add_oblivious_tree : add_nested_tree)(reading, features, tree, ensemble);
  }
  return ensemble;
}

}  // namespace bbxp::readers
