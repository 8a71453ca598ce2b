// What counterfactuals take from the oracle's search: components and threads.

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include "bbxp/counterfactual.hpp"
#include "queries/compiled.hpp"

namespace bbxp::test {
namespace {

/// Groups of three Boolean features. Each pair that differs adds 1, so a group gives at most 2,
/// though each of its three trees could give 1 on its own.
Oracle triangles(std::uint32_t count, const Tuning& tuning) {
  Ensemble ensemble;
  ensemble.base = {0};
  ensemble.features.assign(3 * count, {.kind = Feature::Kind::boolean, .never_missing = true});
  for (std::uint32_t one = 0; one < 3 * count; ++one) {
    const std::uint32_t other = one / 3 * 3 + (one + 1) % 3;
    ensemble.trees.push_back({.nodes = {{.feature = one, .threshold = 0.5, .left = 1, .right = 2},
                                        {.feature = other, .threshold = 0.5, .left = 3, .right = 4},
                                        {.feature = other, .threshold = 0.5, .left = 5, .right = 6},
                                        {.value = 0},
                                        {.value = 1},
                                        {.value = 1},
                                        {.value = 0}}});
  }
  return Oracle(std::make_shared<const Oracle::Compiled>(Model(ensemble), OracleOptions{}, tuning));
}

TEST(CounterfactualTechniques, ComponentsShowThatThereIsNoneWithLittleWork) {
  const auto ask = [](const Tuning& tuning) {
    return counterfactual(triangles(20, tuning), Row(60), Interval::at_least(41), {},
                          {.work_limit = 5000, .threads = 1});
  };
  const Counterfactual found = ask({});
  EXPECT_TRUE(found.optimal);
  EXPECT_FALSE(found.witness);
  EXPECT_FALSE(ask({.component_pause = 1'000'000}).optimal);
}

TEST(CounterfactualTechniques, ThreadsFindTheSameLeastCost) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 4);
  for (const std::uint64_t pause : {0, 1'000'000}) {
    const Oracle oracle = triangles(7, {.serial_work = 0, .component_pause = pause});
    for (int wanted = 1; wanted <= 15; ++wanted) {
      const Counterfactual found =
          counterfactual(oracle, Row(21), Interval::at_least(wanted), {}, {.threads = 4});
      EXPECT_TRUE(found.optimal);
      EXPECT_EQ(found.changed.size(), wanted > 14 ? 0 : (wanted + 1) / 2) << wanted;
    }
  }
}

}  // namespace
}  // namespace bbxp::test
