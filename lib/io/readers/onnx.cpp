// ONNX-ML's tree ensembles, as onnxruntime evaluates them on one thread.

#include <fmt/format.h>

#include <algorithm>

#include "model/limits.hpp"
#include "model/validate.hpp"
#include "readers/formats.hpp"
#include "readers/onnx_proto.hpp"
#include "readers/onnx_trees.hpp"
#include "text/quoting.hpp"

namespace bbxp::readers {
namespace {

using onnx::Operator;

constexpr const char* convert_as_float =
    R"(Convert the model with skl2onnx.to_onnx(model, X[:1].astype("float32")).)";

/// An attribute's word, which must be one of `allowed`. The first of them is the default.
std::string_view choice(const Operator& node, std::string_view name,
                        std::initializer_list<std::string_view> allowed) {
  const std::vector<std::string_view>& words = node[name].strings;
  if (words.empty()) return *allowed.begin();
  if (std::ranges::find(allowed, words[0]) != allowed.end()) return words[0];
  throw Error({.place = std::string(name),
               .cause = fmt::format("{} is not supported here, only {}", cite(words[0]),
                                    fmt::join(allowed, ", "))});
}

Arithmetic arithmetic_of(const onnx::Input& input, const Operator& node) {
  if (input.type != onnx::float_type && input.type != onnx::double_type) {
    throw Error("the graph's input is neither float nor double", convert_as_float);
  }
  for (const onnx::Attribute& attribute : node.attributes) {
    if (!attribute.name.ends_with("_as_tensor")) continue;
    throw Error(fmt::format("the attribute {} is not supported", cite(attribute.name)),
                convert_as_float);
  }
  const Precision precision = input.type == onnx::float_type ? Precision::f32 : Precision::f64;
  return {.input = precision, .sum = precision, .base_last = true, .output = Precision::f32};
}

std::size_t count_features(const onnx::Input& input, const Operator& node) {
  if (!input.shape.empty() && input.shape.back() > 0) return input.shape.back();
  std::size_t count = 0;
  for (const std::int64_t feature : node["nodes_featureids"].integers) {
    count = std::max(count, static_cast<std::size_t>(feature) + 1);
  }
  return count;
}

void read_base(const Operator& node, std::size_t outputs, Ensemble& ensemble) {
  check_count("outputs", outputs, limits::outputs);
  const std::vector<float>& values = node["base_values"].floats;
  if (!values.empty() && values.size() != outputs) {
    throw Error({.place = "base_values",
                 .cause = fmt::format("{} values do not fit {} outputs", values.size(), outputs)});
  }
  ensemble.base.assign(values.begin(), values.end());
  ensemble.base.resize(outputs);
}

void read_regressor(Reading& reading, const Operator& node, Ensemble& ensemble) {
  choice(node, "aggregate_function", {"SUM"});
  choice(node, "post_transform", {"NONE"});
  const std::vector<std::int64_t>& targets = node["n_targets"].integers;
  read_base(node, targets.empty() ? 1 : targets[0], ensemble);
  onnx::read_trees(reading, node, "target", ensemble);
}

bool has_negative_weight(const Operator& node) {
  return std::ranges::any_of(node["class_weights"].floats, [](float weight) { return weight < 0; });
}

/// The weights are listed under class 0, and score class 1.
void read_two_classes(Reading& reading, const Operator& node, Ensemble& ensemble) {
  if (std::ranges::any_of(node["class_ids"].integers, [](std::int64_t id) { return id != 0; })) {
    throw Error("two classes are supported only with all weights under class 0", convert_as_float);
  }
  read_base(node, 1, ensemble);
  onnx::read_trees(reading, node, "class", ensemble);
  const bool logistic = choice(node, "post_transform", {"NONE", "LOGISTIC"}) == "LOGISTIC";
  if (logistic) ensemble.link = {.function = Link::Function::logistic, .mirrored = true};
  if (has_negative_weight(node)) return;
  // The runtime then takes the score for a probability, at least when it picks the class.
  ensemble.classes.threshold = 0.5;
  if (!logistic) return;
  const LoadOptions::Onnxruntime runtime = reading.options().onnxruntime;
  if (runtime == LoadOptions::Onnxruntime::unknown) {
    throw Error("no leaf is negative, so onnxruntime applies the logistic function only from 1.26",
                "Give the version that runs this model with `onnxruntime`.");
  }
  if (runtime == LoadOptions::Onnxruntime::before_1_26) ensemble.link = {};
  reading.note(
      "no leaf is negative, so onnxruntime takes the margin for a probability; bbxp does the same, "
      "and both differ from the estimator that was converted");
}

void read_many_classes(Reading& reading, const Operator& node, Ensemble& ensemble) {
  read_base(node, ensemble.classes.labels.size(), ensemble);
  const bool always_scored = onnx::read_trees(reading, node, "class", ensemble);
  // The runtime never picks a class that got no weight, even if the others' scores are below 0.
  if (!always_scored && node["base_values"].floats.empty() && has_negative_weight(node)) {
    throw Error("some rows leave a class without a score", convert_as_float);
  }
  ensemble.classes.by_margin = true;
  const auto transform = choice(node, "post_transform", {"NONE", "SOFTMAX", "LOGISTIC"});
  if (transform == "SOFTMAX") ensemble.link = {.function = Link::Function::softmax};
  if (transform == "LOGISTIC")
    ensemble.link = {.function = Link::Function::logistic, .mirrored = true};
}

void read_classifier(Reading& reading, const Operator& node, Ensemble& ensemble) {
  if (ensemble.arithmetic.input == Precision::f64) {
    throw Error(
        "a classifier with a double input picks its class from scores that it never outputs",
        convert_as_float);
  }
  Classes& classes = ensemble.classes;
  for (const std::string_view label : node["classlabels_strings"].strings) {
    classes.labels.emplace_back(label);
    classes.label_type = LabelType::text;
  }
  for (const std::int64_t label : node["classlabels_int64s"].integers) {
    classes.labels.push_back(fmt::to_string(label));
  }
  if (classes.labels.size() < 2) throw Error("the classifier has fewer than two classes");
  (classes.labels.size() == 2 ? read_two_classes : read_many_classes)(reading, node, ensemble);
}

}  // namespace

Ensemble read_onnx(Reading& reading, std::string_view bytes) {
  const onnx::Graph graph = onnx::parse_graph(bytes);
  const Operator& node = onnx::find_ensemble(graph);
  Ensemble ensemble{.features = make_features(reading, count_features(graph.inputs[0], node)),
                    .arithmetic = arithmetic_of(graph.inputs[0], node),
                    .origin = fmt::format("ONNX-ML, {}", node.type)};
  (node.type == "TreeEnsembleRegressor" ? read_regressor : read_classifier)(reading, node,
                                                                            ensemble);
  return ensemble;
}

}  // namespace bbxp::readers
