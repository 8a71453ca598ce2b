// Models at the edges of size.

#include <gtest/gtest.h>

#include "bbxp/bbxp.hpp"
#include "support/boosted_model.hpp"

namespace bbxp::test {
namespace {

Interval whole_range(const Oracle& oracle) {
  const Range found = range(oracle);
  EXPECT_TRUE(found.exact);
  return {found.min.value, found.max.value};
}

/// A tree that gives the whole part of x, from 0 to `depth`.
Model staircase(std::uint32_t depth) {
  Tree tree;
  for (std::uint32_t step = 0; step < depth; ++step) {
    tree.nodes.push_back({.threshold = step + 1.0, .left = 2 * step + 1, .right = 2 * step + 2});
    tree.nodes.push_back({.value = 1.0 * step});
  }
  tree.nodes.push_back({.value = 1.0 * depth});
  return Model(
      {.features = {{"x"}}, .trees = {tree}, .arithmetic = {.test = Arithmetic::Test::less}});
}

TEST(EdgesOfSize, NoTreesAndNoFeatures) {
  const Oracle oracle(Model({.base = {3}}));
  EXPECT_EQ(whole_range(oracle), (Interval{3, 3}));
  EXPECT_TRUE(explain(oracle, {}, Interval{3, 3}).term.empty());
  EXPECT_EQ(check(oracle, {}, Interval{4, 5}).holds, false);
}

TEST(EdgesOfSize, TenThousandTrees) {
  const Oracle oracle(boosted_model({.trees = 10'000, .features = 3, .depth = 2}));
  const Row row{3, 14, 15};
  const Explanation found = explain(oracle, row, oracle.radius(row, 0.2));
  EXPECT_TRUE(found.minimal);
  const Range reached = range(oracle, found.term);
  EXPECT_TRUE(std::get<Interval>(found.target).contains(reached.min.bound));
  EXPECT_TRUE(std::get<Interval>(found.target).contains(reached.max.bound));
  EXPECT_LT(reached.min.value, reached.max.value);
}

TEST(EdgesOfSize, TenThousandStumpsWithManyNearTies) {
  Ensemble ensemble = boosted_model({.trees = 10'000, .features = 30, .depth = 1}).ensemble();
  ensemble.arithmetic = {};
  for (std::size_t tree = 0; tree < ensemble.trees.size(); ++tree)
    ensemble.trees[tree].nodes[0].threshold = tree;
  EXPECT_TRUE(range(Oracle(Model(ensemble)), {}, {.work_limit = 2000}).exact);
}

TEST(EdgesOfSize, AHugeLeafOutsideTheTermCostsLittle) {
  Ensemble ensemble = boosted_model({.trees = 40, .depth = 4}).ensemble();
  ensemble.arithmetic = {};
  const Interval expected = whole_range(Oracle(Model(ensemble)));
  ensemble.features.push_back({"rare"});
  ensemble.trees.push_back({{{.feature = 8, .left = 1, .right = 2}, {.value = 0}, {.value = 1e9}}});
  const Oracle oracle{Model(ensemble)};
  const Range found = range(oracle, {oracle.parse("rare <= 0")}, {.work_limit = 2000});
  EXPECT_EQ((Interval{found.min.bound, found.max.bound}), expected);
}

TEST(EdgesOfSize, ATreeThousandsOfLevelsDeep) {
  for (const std::uint32_t depth : {1000, 4000}) {
    const Oracle oracle(staircase(depth));
    EXPECT_EQ(whole_range(oracle), (Interval{0, 1.0 * depth}));
    const Explanation found = explain(oracle, Row{700.5}, Interval{600, 900});
    EXPECT_EQ(oracle.describe(found.term.at(0)), "600 <= x < 901");
  }
}

TEST(EdgesOfSize, TenThousandCategories) {
  // Tree k adds bit k of the code.
  Ensemble ensemble{.features = {{"id", Feature::Kind::categorical}}};
  for (Code code = 0; code < 10'000; ++code)
    ensemble.features[0].labels.push_back(std::to_string(code));
  for (int bit = 0; bit < 14; ++bit) {
    Node split{.left = 1, .right = 2};
    for (Code code = 0; code < 10'000; ++code) {
      if ((code >> bit) % 2 == 1) split.categories.push_back(code);
    }
    ensemble.trees.push_back({{split, {.value = 1.0 * (1 << bit)}, {.value = 0}}});
  }
  const Oracle oracle{Model(ensemble)};
  EXPECT_EQ(whole_range(oracle), (Interval{0, 9999}));
  const Explanation found = explain(oracle, Row{5000}, Interval{4999, 5001});
  EXPECT_EQ(oracle.describe(found.term.at(0)), "id in {4999, 5000, 5001}");
}

}  // namespace
}  // namespace bbxp::test
