#include <functional>

#include "model/arithmetic.hpp"
#include "model/stump.hpp"
#include "support/files.hpp"

namespace bbxp {
namespace {

using test::fails_with;
using test::stump;

void expect_refused(const std::string& words, const std::function<void(Ensemble&)>& damage) {
  Ensemble ensemble = stump();
  damage(ensemble);
  EXPECT_THAT([&] { return Model(ensemble); }, fails_with(words));
}

Node& root(Ensemble& ensemble) { return ensemble.trees[0].nodes[0]; }

TEST(Validate, RefusesMalformedTrees) {
  expect_refused("tree is empty", [](Ensemble& e) { e.trees[0].nodes.clear(); });
  expect_refused("output is out of range", [](Ensemble& e) { e.trees[0].output = 1; });
  expect_refused("child is out of range", [](Ensemble& e) { root(e).right = 3; });
  expect_refused("cycle", [](Ensemble& e) { root(e).right = 0; });
  expect_refused("feature 1 is out of range", [](Ensemble& e) { root(e).feature = 1; });
  expect_refused("not a number", [](Ensemble& e) { root(e).threshold = missing_value; });
  expect_refused("numerical feature", [](Ensemble& e) { root(e).categories = {1}; });
  expect_refused("not finite", [](Ensemble& e) { e.trees[0].nodes[1].value = infinity; });
  expect_refused("overflows", [](Ensemble& e) { e.trees[0].nodes[1].value = 1e308; });
  expect_refused("limits of 0 to 1", [](Ensemble& e) {
    e.features[0] = {.kind = Feature::Kind::categorical, .labels = {"a", "b"}};
    root(e).categories = {2};
  });
}

TEST(Validate, RefusesMalformedFeaturesAndOutputs) {
  expect_refused("repeats", [](Ensemble& e) { e.features.push_back(e.features[0]); });
  expect_refused("not UTF-8", [](Ensemble& e) { e.features[0].name = "\xe9"; });
  expect_refused("not categorical", [](Ensemble& e) { e.features[0].labels = {"a"}; });
  expect_refused("no output", [](Ensemble& e) { e.base.clear(); });
  expect_refused("3 classes", [](Ensemble& e) { e.classes.labels = {"a", "b", "c"}; });
  expect_refused("positive", [](Ensemble& e) { e.link.slope = -1; });
  expect_refused("overflows", [](Ensemble& e) { e.link.slope = 1e308; });
  expect_refused("base last", [](Ensemble& e) { e.arithmetic.scale = 2; });
}

TEST(Validate, DropsUnreachableNodesAndSortsCategories) {
  Ensemble ensemble = stump();
  ensemble.features[0].kind = Feature::Kind::categorical;
  root(ensemble).categories = {3, 1, 3};
  ensemble.trees[0].nodes.push_back({.value = missing_value});
  const Model model(ensemble);
  EXPECT_EQ(model.ensemble().trees[0].nodes.size(), 3);
  EXPECT_THAT(model.ensemble().trees[0].nodes[0].categories, testing::ElementsAre(1, 3));
}

TEST(Validate, RefusesRowsThatTheModelRulesOut) {
  const Model model(Ensemble{.features = {{.kind = Feature::Kind::boolean, .never_missing = true},
                                          {.kind = Feature::Kind::categorical, .labels = {"a"}}}});
  const auto predicting = [&](const Row& row) { return [&, row] { return model.predict(row); }; };
  EXPECT_THAT(predicting({0}), fails_with("1 values"));
  EXPECT_THAT(predicting({2, 0}), fails_with("0 or 1"));
  EXPECT_THAT(predicting({missing_value, 0}), fails_with("never"));
  EXPECT_THAT(predicting({0, 1}), fails_with("none of its labels"));
  EXPECT_NO_THROW(predicting({1, missing_value})());
}

TEST(Validate, RefusesAUsageWithoutMeaning) {
  const Model model(stump());
  EXPECT_THAT([&] { return model.with_usage({.offset = infinity}); }, fails_with("offset"));
  EXPECT_THAT([&] { return model.with_usage({.transform = {.slope = 0}}); }, fails_with("slope"));
}

}  // namespace
}  // namespace bbxp
