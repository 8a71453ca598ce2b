#include "bbxp/batch.hpp"

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include "bbxp/queries.hpp"
#include "support/boosted_model.hpp"

namespace bbxp {
namespace {

class Batch : public testing::TestWithParam<unsigned> {
  tbb::global_control budget_{tbb::global_control::max_allowed_parallelism, 4};
};

TEST_P(Batch, DeliversInOrderAndHoldsFewItems) {
  constexpr int count = 20'000;
  std::atomic<int> pulled = 0;
  int delivered = 0;
  int most_held = 0;
  answer_in_order(
      GetParam(), [&] { return pulled < count ? std::optional(pulled++) : std::nullopt; },
      [](int item) { return std::make_unique<int>(2 * item); },
      [&](std::unique_ptr<int> result) {
        most_held = std::max(most_held, pulled - delivered);
        EXPECT_EQ(*result, 2 * delivered++);
      });
  EXPECT_EQ(delivered, count);
  EXPECT_LE(most_held, 256);
}

TEST_P(Batch, DeliversAllThatCameBeforeAnException) {
  for (int failing_stage = 0; failing_stage < 3; ++failing_stage) {
    const auto pass = [&](int stage, int item) {
      if (stage == failing_stage && item == 500) throw std::runtime_error("item 500");
      return item;
    };
    int pulled = 0;
    int delivered = 0;
    EXPECT_THROW(answer_in_order(
                     GetParam(), [&] { return std::optional(pass(0, pulled++)); },
                     [&](int item) { return pass(1, item); },
                     [&](int item) { delivered = pass(2, item) + 1; }),
                 std::runtime_error);
    EXPECT_EQ(delivered, 500);
  }
}

TEST_P(Batch, QueriesOnOneOracleBorrowItsThreads) {
  const Oracle oracle(test::boosted_model({.trees = 30}));
  const auto term_for = [&](int item, unsigned threads) {
    const Row row(8, 3.0 * item);
    return explain(oracle, row, oracle.radius(row, 8), {.threads = threads}).term;
  };
  int pulled = 0;
  int delivered = 0;
  answer_in_order(
      GetParam(), [&] { return pulled < 8 ? std::optional(pulled++) : std::nullopt; },
      [&](int item) { return term_for(item, GetParam()); },
      [&](const Term& term) { EXPECT_EQ(term, term_for(delivered++, 1)); });
  EXPECT_EQ(delivered, 8);
}

INSTANTIATE_TEST_SUITE_P(Threads, Batch, testing::Values(0, 1, 3, 1000));

TEST(BatchThreads, OneThreadIsTheCallersOwn) {
  int left = 100;
  answer_in_order(
      1, [&] { return left-- > 0 ? std::optional(0) : std::nullopt; },
      [](int) { return std::this_thread::get_id(); },
      [](std::thread::id thread) { EXPECT_EQ(thread, std::this_thread::get_id()); });
}

TEST(BatchThreads, TwoItemsAreAnsweredAtOnce) {
  const tbb::global_control budget(tbb::global_control::max_allowed_parallelism, 2);
  std::atomic<int> begun = 0;
  int left = 2;
  const auto meet_the_other = [&](int) {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    for (++begun; begun < 2 && std::chrono::steady_clock::now() < give_up;)
      std::this_thread::yield();
    return begun.load();
  };
  answer_in_order(
      2, [&] { return left-- > 0 ? std::optional(0) : std::nullopt; }, meet_the_other,
      [](int met) { EXPECT_EQ(met, 2); });
}

}  // namespace
}  // namespace bbxp
