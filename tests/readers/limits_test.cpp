#include "model/limits.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "readers/samples.hpp"

namespace bbxp {
namespace {

using namespace std::string_view_literals;
using test::edited;
using test::repeated;
using test::sample;

std::string model_with(std::string_view features, std::string_view trees) {
  return fmt::format(R"({{"bbxp_model": 1, "features": [{}], "trees": [{}]}})", features, trees);
}

/// Gives the least whole number from 0 that is not below x, and at most `depth`.
std::string staircase(std::size_t depth) {
  std::string tree;
  for (std::size_t step = 0; step < depth; ++step) {
    tree += fmt::format(R"({{"if": "x", "<=": {0}, "then": {0}, "else": )", step);
  }
  return model_with(R"("x")", fmt::format("{}{}{}", tree, depth, repeated("}", depth)));
}

TEST(Limits, TenThousandTreesLoad) {
  const std::string trees = repeated(R"({"if": "x", "<=": 0, "then": 1, "else": 2},)", 10'000);
  EXPECT_EQ(parse_model(model_with(R"("x")", trees + "0")).predict(Row{1}).values[0], 20'000);
}

TEST(Limits, TheDeepestTreeLoadsAndIsWrittenInLinearSpace) {
  const std::string text = to_json(parse_model(staircase(limits::depth)));
  EXPECT_LT(text.size(), 120 * limits::depth);
  EXPECT_EQ(parse_model(text).predict(Row{999.5}).values[0], 1000);
  EXPECT_REFUSED(staircase(limits::depth + 1), "depth limit of 4000");
}

TEST(Limits, TenThousandCategoriesLoad) {
  std::string labels = R"("c0")";
  for (int code = 1; code < 10'000; ++code) labels += fmt::format(R"(, "c{}")", code);
  const Model model = parse_model(
      model_with(fmt::format(R"({{"name": "x", "labels": [{}, "last"]}})", labels),
                 fmt::format(R"({{"if": "x", "in": [{}], "then": 1, "else": 2}})", labels)));
  EXPECT_EQ(model.predict(Row{9'999}).values[0], 1);
  EXPECT_EQ(model.predict(Row{10'000}).values[0], 2);
}

TEST(Limits, ALargeFileIsRefusedUnread) {
  const auto file = std::filesystem::path(testing::TempDir()) / "bbxp-large-model.json";
  std::ofstream(file) << '{';
  std::filesystem::resize_file(file, limits::file_bytes + 1);
  EXPECT_THAT([&] { load_model(file); }, test::fails_with("limit of 1024 MiB"));
  std::filesystem::remove(file);
}

TEST(Limits, Nesting) {
  EXPECT_REFUSED(repeated("[", 1'000'000), "nesting limit");
  EXPECT_REFUSED(repeated("{i\1a", 1'000'000), "nesting limit");
}

TEST(Limits, ADeclaredCountAllocatesNothing) {
  EXPECT_REFUSED("{i\1a[$Z#L\0\0\1\0\0\0\0\0"sv, "more values than bytes");
  EXPECT_REFUSED("{i\1a[$d#L\0\0\1\0\0\0\0\0"sv, "truncated");
  const std::string xgboost = sample("xgb_squarederror/model.json");
  const auto declaring = [&](std::string_view counts) {
    return edited(xgboost, R"("num_class":"0","num_feature":"4")", counts);
  };
  EXPECT_REFUSED(declaring(R"("num_feature":"2000000000")"), "the limit is 1000000");
  EXPECT_REFUSED(declaring(R"("num_feature":"1000000")"), "memory limit");
  EXPECT_REFUSED(declaring(R"("num_class":"2000000000")"), "the limit is 10000");
  EXPECT_REFUSED(edited(sample("lgb_regression/model.txt"), "num_leaves=10", "num_leaves=40000000"),
                 "has 10 values, and needs 40000000");
}

TEST(Damage, InXgboostIsPlaced) {
  const std::string good = sample("xgb_squarederror/model.json");
  const auto with_lefts = [&](std::string_view start) {
    return edited(good, R"("left_children":[1,3,)", fmt::format(R"("left_children":[{},)", start));
  };
  EXPECT_REFUSED(with_lefts("1,0"), "cycle");
  EXPECT_REFUSED(with_lefts("1,1"), "tree 0, node 1: a child is reached twice");
  EXPECT_REFUSED(with_lefts("1,15"), "trees[0].left_children[1]: 15 is out of range");
  EXPECT_REFUSED(with_lefts("1,-2"), "out of range");
  EXPECT_REFUSED(with_lefts("1"), "needs 14");
  EXPECT_REFUSED(edited(good, R"("tree_info":[0)", R"("tree_info":[1)"), "out of range");
  EXPECT_REFUSED(edited(good, R"("split_indices":[)", R"("split_indices":[4)"), "range");
  for (const auto* value : {"NaN", "-Infinity", "1e39"}) {
    EXPECT_REFUSED(edited(sample("xgb_single_leaf/model.json"), R"(conditions":[5.779623E-1)",
                          fmt::format(R"(conditions":[{})", value)),
                   "not finite");
  }
  const std::string categorical = sample("xgb_cat_pandas/model.json");
  EXPECT_REFUSED(edited(categorical, R"("categories":[1,)", R"("categories":[16777216,)"),
                 "out of range (0 to 16777215)");
  EXPECT_REFUSED(edited(categorical, R"("split_type":[1,1,)", R"("split_type":[1,0,)"),
                 "both as a number and as a category");
}

TEST(Damage, InLightgbmIsPlaced) {
  const std::string good = sample("lgb_regression/model.txt");
  EXPECT_REFUSED(edited(good, "left_child=1 ", "left_child=0 "), "cycle");
  EXPECT_REFUSED(edited(good, "right_child=2 ", "right_child=0 "), "cycle");
  EXPECT_REFUSED(edited(good, "left_child=1 ", "left_child=9 "), "line 19, left_child: 9 is out");
  EXPECT_REFUSED(edited(good, "split_feature=0", "split_feature=4"), "out of range");
  EXPECT_REFUSED(edited(good, "=0.21797813798571286", "=inf"), "not finite");
  EXPECT_REFUSED(edited(good, "=0.21797813798571286", "=nan"), "not a number");
  EXPECT_REFUSED(edited(good, "decision_type=2", "decision_type=1"), "out of range");
  EXPECT_REFUSED(edited(good, "Tree=1\n", ""), "does not fit 5 trees");
}

}  // namespace
}  // namespace bbxp
