// Comparisons on models that are too large for brute force.

#include <cmath>

#include "bbxp/difference.hpp"
#include "bbxp/model_file.hpp"
#include "difference/judge.hpp"
#include "support/boosted_model.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

/// A hard model, with one more feature that only one tree in the middle tests.
Model with_a_step(double step, double leaf_unit = 0) {
  Ensemble ensemble = boosted_model({.trees = 100, .features = 30}).ensemble();
  for (Tree& tree : ensemble.trees) {
    for (Node& node : tree.nodes) {
      if (leaf_unit > 0) node.value = std::round(node.value * 64) * leaf_unit;
    }
  }
  ensemble.features.push_back({.name = "step"});
  const Tree stump{{{.feature = 30, .threshold = 1, .left = 1, .right = 2}, {}, {.value = step}}};
  ensemble.trees.insert(ensemble.trees.begin() + 50, stump);
  return Model(std::move(ensemble));
}

QueryOptions few_nodes_only() { return {.work_limit = 20'000, .threads = 1}; }

TEST(Pairing, ThatALimitCutsShortStillGivesTrueBoundsAndIsFinishedLater) {
  const Model model = boosted_model({.trees = 100, .features = 30});
  Ensemble many = model.ensemble();
  for (int copy = 1; copy < 100; ++copy)
    many.trees.insert(many.trees.end(), model.ensemble().trees.begin(),
                      model.ensemble().trees.end());
  const Comparison effect = Comparison::effect(Oracle(Model(many)), {.features = {0}});
  const DifferenceRange hurried = range(effect, {}, {.time_limit = std::chrono::nanoseconds(1)});
  const DifferenceRange later = range(effect, {}, {.work_limit = 3, .threads = 1});
  EXPECT_EQ(hurried.stop, Stop::time);
  EXPECT_GT(later.max.value, 0);
  EXPECT_GE(hurried.max.bound, later.max.value);
  EXPECT_LE(hurried.min.bound, later.min.value);
}

TEST(Cancelling, AZeroEffectIsExactWithoutASearch) {
  const DifferenceRange found = range(Comparison::effect(Oracle(with_a_step(0)), {{30}}));
  EXPECT_TRUE(found.exact);
  EXPECT_EQ(found.min.bound, 0);
  EXPECT_EQ(found.max.bound, 0);
  EXPECT_EQ(found.statistics.nodes, 0);
}

TEST(Cancelling, AModelMinusItselfIsExactlyZero) {
  const Model model = with_a_step(0.3);
  const DifferenceVerdict verdict = check(Comparison::minus(Oracle(model), model), {}, {0, 0});
  EXPECT_EQ(verdict.holds, true);
  EXPECT_EQ(verdict.statistics.nodes, 0);
}

TEST(Cancelling, RoundingInTheOtherTreesLeavesATrueBound) {
  const Oracle oracle(with_a_step(0.3));
  const DifferenceRange found = range(Comparison::effect(oracle, {{30}}), {}, few_nodes_only());
  EXPECT_TRUE(found.within_noise);
  EXPECT_FALSE(found.exact);
  EXPECT_EQ(found.stop, Stop::done);
  EXPECT_NEAR(found.max.bound, 0.3, 1e-3);
  std::mt19937 engine(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Row row(31);
    for (double& value : row) value = engine() % 32;
    row[30] = 0;
    const double before = oracle.predict(row);
    row[30] = 1;
    ASSERT_LE(oracle.predict(row) - before, found.max.bound);
  }
}

TEST(Cancelling, ABoundWithinTheNoiseHasAShortProof) {
  const Comparison effect = Comparison::effect(Oracle(with_a_step(0.3)), {{30}});
  const DifferenceRange found = range(effect, {}, few_nodes_only());
  ASSERT_FALSE(found.exact);
  EXPECT_TRUE(Prover(effect).prove(claim_of(found), {.work_limit = 50}).complete);
}

TEST(Cancelling, SumsThatNeverRoundHaveNoNoise) {
  const Comparison effect = Comparison::effect(Oracle(with_a_step(5, 0.5)), {{30}});
  const DifferenceRange found = range(effect, {}, few_nodes_only());
  EXPECT_TRUE(found.exact);
  EXPECT_EQ(found.max.value, 5);
  EXPECT_EQ(check(effect, {}, {-5, 5}, few_nodes_only()).holds, true);
}

TEST(Anytime, BoundsHoldAtEveryLimitAndThreadsAgree) {
  const Model model = boosted_model({.trees = 30, .features = 6, .depth = 4});
  const Model second = boosted_model({.trees = 20, .features = 6, .depth = 4}, 2);
  const Oracle oracle(model);
  const Oracle linked(model.with_usage({.transform = {Transform::Function::sigmoid}}));
  for (const Comparison& comparison :
       {Comparison::effect(oracle, {{0}}), Comparison::minus(oracle, second),
        Comparison::effect(linked, {.features = {1}, .rising = true})}) {
    const DifferenceRange whole = range(comparison, {}, {.threads = 2});
    ASSERT_TRUE(whole.within_noise);
    for (const std::uint64_t nodes : {1, 4, 16, 64, 0}) {
      const DifferenceRange part = range(comparison, {}, {.work_limit = nodes, .threads = 1});
      EXPECT_EQ(part.stop, part.within_noise ? Stop::done : Stop::work);
      EXPECT_LE(part.min.bound, whole.min.value);
      EXPECT_GE(part.max.bound, whole.max.value);
      EXPECT_GE(part.min.value, whole.min.bound);
      EXPECT_LE(part.max.value, whole.max.bound);
    }
    const std::atomic<bool> cancel = true;
    EXPECT_EQ(range(comparison, {}, {.cancel = &cancel}).stop, Stop::interrupt);
  }
}

TEST(Curves, TangentsAgreeWithEveryRow) {
  for (std::uint32_t seed = 0; seed < scaled_count(12); ++seed) {
    using Function = Transform::Function;
    const Usage usage{.offset = seed % 3 * 3.0 - 3,
                      .transform = {seed % 2 == 0 ? Function::exp : Function::sigmoid}};
    const Oracle oracle(
        boosted_model({.trees = 24, .features = 3, .depth = 3}, seed).with_usage(usage));
    Interval truth{infinity, -infinity};
    for (int rest = 0; rest < 32 * 32; ++rest) {
      std::array<Interval, 2> halves{Interval{infinity, -infinity}, Interval{infinity, -infinity}};
      for (int value = 0; value < 32; ++value) {
        const double number =
            oracle.predict(Row{1.0 * value, std::floor(rest / 32.0), 1.0 * (rest % 32)});
        Interval& half = halves[value / 16];
        half = {std::min(half.lo, number), std::max(half.hi, number)};
      }
      truth = {std::min(truth.lo, halves[1].lo - halves[0].hi),
               std::max(truth.hi, halves[1].hi - halves[0].lo)};
    }
    const Effect upwards{{0}, {oracle.parse("f0 < 16")}, {oracle.parse("f0 >= 16")}};
    const Comparison comparison = eager(Comparison::effect(oracle, upwards), oracle);
    const auto value_of = [&](const DifferenceEnd& end) {
      return oracle.predict(end.other) - oracle.predict(end.witness);
    };
    std::mt19937 engine(seed);
    Judge{comparison, {}, {truth.lo, truth.hi}, value_of}.run(engine);
  }
}

TEST(Ranking, HasEveryFeatureWithTheFurthestFirst) {
  const Oracle oracle(load_model(source_dir / "examples/loan.json"));
  std::vector<std::pair<std::string, double>> found;
  for (const auto& [feature, effect] : rank_effects(oracle)) {
    found.emplace_back(oracle.features()[feature].name, effect.max.bound);
  }
  EXPECT_EQ(found, (decltype(found){{"income", 2250}, {"status", 600}, {"married", 400}}));
}

TEST(Insurance, ASmokerCanPayFarLess) {
  SKIP_WITHOUT_SHARED_DIR();
  const Oracle oracle(load_model(shared_dir / "models/insurance-xgb-default.json"));
  const Effect smoking{
      {oracle.feature("smoker")}, {oracle.parse("smoker = no")}, {oracle.parse("smoker = yes")}};
  const DifferenceRange found = range(Comparison::effect(oracle, smoking));
  EXPECT_TRUE(found.within_noise);
  EXPECT_LE(found.min.value, -8098);
  EXPECT_EQ(oracle.predict(found.min.other) - oracle.predict(found.min.witness), found.min.value);
}

}  // namespace
}  // namespace bbxp::test
