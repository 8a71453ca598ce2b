#include <bit>
#include <random>

#include "concise/hitting_set_search.hpp"
#include "concise/local_search.hpp"
#include "masks.hpp"

namespace bbxp::test {
namespace {

using concise::Weight;

/// CoreExtractor that a pool learns one at a time. The random models have too few features for
/// this.
class HiddenFamily {
 public:
  explicit HiddenFamily(std::uint32_t seed) : engine_(seed), weights_(size, 1) {
    for (auto count = 1 + engine_() % 40; count > 0; --count) {
      Mask core = 0;
      for (auto picks = 2 + engine_() % 4; picks > 0; --picks) core |= 1U << engine_() % size;
      cores_.insert(core);
    }
    for (Weight& weight : weights_) weight += seed % 2 == 0 ? 0 : engine_() % 1000;
    sets = minimal_hitting_sets(cores_, (1U << size) - 1);
  }

  concise::CorePool pool(std::size_t wanted) {
    const auto test = [this](const concise::Variables& held) {
      const auto missed =
          std::ranges::find_if(cores_, [&](Mask one) { return (one & mask_of(held)) == 0; });
      return variables_of(missed == cores_.end() ? 0 : *missed);
    };
    return {weights_, variables_of(*sets.rbegin()), wanted, test, [](const auto&) { return true; }};
  }

  void expect_lightest(const concise::CorePool& pool, std::size_t wanted) const {
    std::multiset<Weight> weights;
    for (const Mask set : sets) weights.insert(pool.weight_of(variables_of(set)));
    ASSERT_GE(pool.sets().size(), std::min(wanted, sets.size()));
    std::set<Mask> unlisted = sets;
    for (auto next = weights.begin(); const auto& [weight, variables] : pool.sets()) {
      ASSERT_EQ(unlisted.erase(mask_of(variables)), 1);
      EXPECT_EQ(weight, *next++);
    }
  }

  std::set<Mask> sets;

 private:
  static constexpr VariableId size = 12;

  static Mask mask_of(const concise::Variables& variables) {
    Mask mask = 0;
    for (const VariableId id : variables) mask |= 1U << id;
    return mask;
  }
  static concise::Variables variables_of(Mask mask) {
    concise::Variables variables;
    for (; mask != 0; mask &= mask - 1) variables.push_back(std::countr_zero(mask));
    return variables;
  }

  std::mt19937 engine_;
  std::set<Mask> cores_;
  std::vector<Weight> weights_;
};

std::function<bool()> steps(int count) {
  return [count]() mutable { return count-- > 0; };
}

TEST(HittingSets, TheSearchFindsTheLightestWithOrWithoutLocalSearch) {
  for_each_seed(300, [](std::uint32_t seed) {
    HiddenFamily family(seed);
    for (const std::size_t wanted : {1, 5, 1000}) {
      const QueryOptions options;
      Budget budget(options);
      concise::CorePool pool = family.pool(wanted);
      concise::LocalSearch local(pool, budget);
      std::vector<Weight> bounds;
      concise::HittingSetSearch exact(pool, budget, [&] {
        bounds.push_back(exact.lower_bound());
        return seed % 3 != 0 || local.run(steps(3));
      });
      ASSERT_TRUE(exact.run());
      family.expect_lightest(pool, wanted);
      bounds.push_back(exact.lower_bound());
      EXPECT_TRUE(std::ranges::is_sorted(bounds));
      EXPECT_EQ(bounds.back(), pool.sets().front().weight);
    }
  });
}

TEST(HittingSets, LocalSearchAloneFindsTheLightestOfASmallFamily) {
  for_each_seed(100, [](std::uint32_t seed) {
    HiddenFamily family(2 * seed);
    const QueryOptions options;
    Budget budget(options);
    concise::CorePool pool = family.pool(1);
    ASSERT_TRUE(concise::LocalSearch(pool, budget).run(steps(1000)));
    family.expect_lightest(pool, 1);
  });
}

}  // namespace
}  // namespace bbxp::test
