// Makes sure that an ONNX graph is a tree ensemble and nothing more.

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "bbxp/error.hpp"
#include "readers/onnx_proto.hpp"
#include "text/quoting.hpp"

namespace bbxp::readers::onnx {
namespace {

bool is_ensemble(const Operator& node) {
  return node.type == "TreeEnsembleRegressor" || node.type == "TreeEnsembleClassifier";
}

void check_supported(const Operator& node) {
  if (node.type == "TreeEnsemble") {
    throw Error("the operator TreeEnsemble of ai.onnx.ml 5 is not supported",
                R"(Convert the model with target_opset={"": 15, "ai.onnx.ml": 1}.)");
  }
  if (!is_ensemble(node) && node.type != "Identity" && node.type != "Cast" &&
      node.type != "ZipMap") {
    throw Error(fmt::format("the graph has the operator {} beside its trees", cite(node.type)),
                "Convert the tree estimator alone, such as pipeline[-1], and give it rows that "
                "the earlier steps have transformed.");
  }
  if (node.inputs.size() != 1 || node.outputs.empty()) {
    throw Error(fmt::format("the operator {} needs one input and an output", cite(node.type)));
  }
}

/// Whether a cast keeps every score as it is.
bool keeps_scores(const Operator& cast) {
  const std::vector<std::int64_t>& to = cast["to"].integers;
  return to.size() == 1 && (to[0] == float_type || to[0] == double_type);
}

}  // namespace

const Operator& find_ensemble(const Graph& graph) {
  if (graph.operators.empty()) throw Error("the ONNX file has no graph, so it may be truncated");
  std::ranges::for_each(graph.operators, check_supported);
  if (const auto count = std::ranges::count_if(graph.operators, is_ensemble); count != 1) {
    throw Error(fmt::format("the graph has {} tree ensembles, and bbxp reads one", count));
  }
  if (graph.inputs.size() != 1) {
    throw Error(fmt::format("the graph has {} inputs", graph.inputs.size()),
                "Convert the model with one matrix for its input.");
  }
  // Operators are listed after those that feed them.
  std::unordered_set<std::string_view> rows{graph.inputs[0].name};
  std::unordered_set<std::string_view> scores;
  for (const Operator& node : graph.operators) {
    if (is_ensemble(node)) {
      if (!rows.contains(node.inputs[0])) {
        throw Error("a Cast or another operator changes the rows before the trees",
                    "Convert the model with a float32 input.");
      }
      scores.insert(node.outputs.back());
    } else if (scores.contains(node.inputs[0])) {
      if (node.type == "Cast" && !keeps_scores(node))
        throw Error("a Cast rounds the trees' scores");
      scores.insert(node.outputs[0]);
    } else if (node.type == "Identity" && rows.contains(node.inputs[0])) {
      rows.insert(node.outputs[0]);
    }
  }
  return *std::ranges::find_if(graph.operators, is_ensemble);
}

}  // namespace bbxp::readers::onnx
