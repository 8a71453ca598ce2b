// Graphs that the conformance cases do not have, written here field by field.

#include <map>
#include <protozero/pbf_writer.hpp>

#include "model/arithmetic.hpp"
#include "readers/samples.hpp"

namespace bbxp {
namespace {

using protozero::pbf_writer;

/// One split of feature 1 at 5, worth 10 if true and 20 if false, on a base of 1. Lists are packed.
struct Stump {
  std::string type = "TreeEnsembleRegressor";
  std::string input = "X";
  int input_type = 1;
  std::map<std::string, std::vector<std::int64_t>> integers{
      {"nodes_treeids", {7, 7, 7}},      {"nodes_nodeids", {4, 9, 2}},
      {"nodes_featureids", {1, 0, 0}},   {"nodes_truenodeids", {9, 0, 0}},
      {"nodes_falsenodeids", {2, 0, 0}}, {"target_treeids", {7, 7}},
      {"target_nodeids", {9, 2}},        {"target_ids", {0, 0}}};
  std::map<std::string, std::vector<float>> floats{
      {"nodes_values", {5, 0, 0}}, {"target_weights", {10, 20}}, {"base_values", {1}}};
  std::map<std::string, std::vector<std::string>> strings{
      {"nodes_modes", {"BRANCH_LEQ", "LEAF", "LEAF"}}};

  [[nodiscard]] std::string node() const {
    std::string bytes;
    pbf_writer writer(bytes);
    writer.add_string(1, input);
    writer.add_string(2, "Y");
    writer.add_string(4, type);
    const auto attribute = [&](const std::string& name) {
      pbf_writer message(writer, 5);
      message.add_string(1, name);
      return message;
    };
    for (const auto& [name, list] : integers)
      attribute(name).add_packed_int64(8, list.begin(), list.end());
    for (const auto& [name, list] : floats)
      attribute(name).add_packed_float(7, list.begin(), list.end());
    for (const auto& [name, list] : strings) {
      pbf_writer message = attribute(name);
      for (const std::string& text : list) message.add_string(9, text);
    }
    return bytes;
  }

  [[nodiscard]] std::string file() const {
    std::string bytes;
    pbf_writer model(bytes);
    model.add_int64(1, 8);
    {
      pbf_writer graph(model, 7);
      graph.add_message(1, node());
      pbf_writer value(graph, 11);
      value.add_string(1, "X");
      pbf_writer value_type(value, 2);
      pbf_writer(value_type, 1).add_int32(1, input_type);
    }
    return bytes;
  }
};

std::string with_integers(const std::string& name, const std::vector<std::int64_t>& list) {
  Stump stump;
  stump.integers[name] = list;
  return stump.file();
}

std::string with_strings(const std::string& name, const std::vector<std::string>& list) {
  Stump stump;
  stump.strings[name] = list;
  return stump.file();
}

/// The predictions for 4, 5, 6 and a missing value.
std::vector<double> predictions(const std::string& bytes) {
  std::vector<double> values;
  for (const double x : {4.0, 5.0, 6.0, missing_value}) {
    values.push_back(parse_model(bytes).predict(Row{0, x}).values[0]);
  }
  return values;
}

TEST(Onnx, ReadsEachComparison) {
  using testing::ElementsAre;
  const auto in_mode = [](const char* mode) {
    return predictions(with_strings("nodes_modes", {mode, "LEAF", "LEAF"}));
  };
  EXPECT_THAT(in_mode("BRANCH_LEQ"), ElementsAre(11, 11, 21, 21));
  EXPECT_THAT(in_mode("BRANCH_LT"), ElementsAre(11, 21, 21, 21));
  EXPECT_THAT(in_mode("BRANCH_GTE"), ElementsAre(21, 11, 11, 21));
  EXPECT_THAT(in_mode("BRANCH_GT"), ElementsAre(21, 21, 11, 21));
  EXPECT_EQ(predictions(with_integers("nodes_missing_value_tracks_true", {1, 0, 0})).back(), 11);
}

TEST(Onnx, RefusesWhatItCannotReproduce) {
  EXPECT_REFUSED(with_strings("nodes_modes", {"BRANCH_EQ", "LEAF", "LEAF"}), "BRANCH_EQ");
  EXPECT_REFUSED(with_strings("aggregate_function", {"MAX"}), "MAX");
  EXPECT_REFUSED(with_strings("post_transform", {"PROBIT"}), "PROBIT");
  EXPECT_REFUSED(with_strings("nodes_values_as_tensor", {}), "nodes_values_as_tensor");
  EXPECT_REFUSED(Stump{.type = "TreeEnsemble"}.file(), "target_opset");
  EXPECT_REFUSED(Stump{.input = "changed"}.file(), "changes the rows");
  EXPECT_REFUSED(Stump{.input_type = 7}.file(), "neither float nor double");
  EXPECT_REFUSED((Stump{.type = "TreeEnsembleClassifier", .input_type = 11}.file()),
                 "double input");
}

TEST(Onnx, RefusesDamage) {
  EXPECT_REFUSED(with_integers("nodes_truenodeids", {4, 0, 0}), "cycle");
  EXPECT_REFUSED(with_integers("nodes_truenodeids", {3, 0, 0}), "node 3 is out of range");
  EXPECT_REFUSED(with_integers("nodes_nodeids", {4, 9}), "has 2 items, and needs 3");
  EXPECT_REFUSED(with_integers("nodes_featureids", {-1, 0, 0}), "-1 is out of range");
  EXPECT_REFUSED(with_integers("nodes_featureids", {1LL << 40, 0, 0}), "the limit is");
  EXPECT_REFUSED(with_integers("target_ids", {0, 1}), "1 is out of range");
  EXPECT_REFUSED(with_integers("target_nodeids", {9, 9}), "two weights");
  EXPECT_REFUSED(with_integers("n_targets", {-1}), "the limit is");
}

}  // namespace
}  // namespace bbxp
