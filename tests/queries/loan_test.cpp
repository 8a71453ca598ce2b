// The paper's own example, through the library.

#include <gtest/gtest.h>

#include <cmath>

#include "bbxp/bbxp.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

class Loan : public testing::Test {
 protected:
  [[nodiscard]] Term term(const std::vector<std::string>& texts) const {
    Term conditions;
    for (const std::string& text : texts) conditions.push_back(oracle.parse(text));
    return conditions;
  }

  const Oracle oracle{load_model(source_dir / "examples/loan.json")};
  const Row row = read_rows(source_dir / "examples/loan.csv", oracle.model()).at(0);
};

TEST_F(Loan, TheSixRanges) {
  const std::string band = "2000 < income <= 3000";
  const std::string status = "status = self-employed";
  const std::string married = "married = 1";
  const std::vector<std::pair<std::vector<std::string>, Interval>> table{
      {{band, status, married}, {2000, 2000}},
      {{"income <= 3000", status, married}, {500, 2000}},
      {{"income > 2000", status, married}, {2000, 2250}},
      {{band, married}, {1500, 2000}},
      {{band, status}, {2000, 2100}},
      {{}, {-100, 2500}}};
  for (const auto& [texts, expected] : table) {
    const Range found = range(oracle, term(texts));
    EXPECT_TRUE(found.exact);
    EXPECT_EQ((Interval{found.min.value, found.max.value}), expected);
  }
}

TEST_F(Loan, BothExplanations) {
  const Interval interval{2000, 2250};
  EXPECT_EQ(
      check(oracle, term({"income > 2000", "status = self-employed", "married = 1"}), interval)
          .holds,
      true);
  const Explanation found = explain(oracle, row, interval, {.order = QueryOptions::Order::input});
  EXPECT_TRUE(found.minimal);
  EXPECT_EQ(found.prediction, 2000);
  EXPECT_EQ(found.term, term({"2000 < income <= 3000", "status in {employed, self-employed}"}));
}

TEST_F(Loan, AnInquiryChangesOneConditionAtATime) {
  Inquiry inquiry(oracle, term({"income > 2000", "married = 1"}));
  EXPECT_EQ(inquiry.check(Interval::at_least(2000)).holds, false);
  inquiry.set(oracle.parse("status = self-employed"));
  EXPECT_EQ(inquiry.check(Interval::at_least(2000)).holds, true);
  inquiry.set(oracle.parse("income <= 3000"));
  EXPECT_EQ(inquiry.range().min.value, 500);
  inquiry.drop(oracle.feature("income"));
  EXPECT_EQ(inquiry.term(), term({"status = self-employed", "married = 1"}));
  EXPECT_EQ(inquiry.range().max.value, 2250);
}

TEST_F(Loan, AnOffsetMovesEveryAnswer) {
  EXPECT_EQ(range(oracle.with_offset(10)).max.value, 2510);
  EXPECT_EQ(oracle.radius(row, 10), Interval::around(2000, 260));
}

TEST_F(Loan, BadQuestionsAreRefused) {
  EXPECT_THAT([&] { explain(oracle, row, Interval{0, 1}); }, fails_with("is not in the interval"));
  EXPECT_THAT([&] { check(oracle, {}, Interval{1, 0}); }, fails_with("is empty"));
  EXPECT_THAT([&] { check(oracle, {}, Interval{std::nan(""), 0}); }, fails_with("is empty"));
  EXPECT_THAT([&] { check(oracle, {}, Class{0}); }, fails_with("no classifier"));
  EXPECT_THAT([&] { explain(oracle, Row{1}, Interval{}); }, fails_with("3 features"));
  EXPECT_THAT([&] { range(oracle, {{.feature = 9}}); }, fails_with("no feature 9"));
}

}  // namespace
}  // namespace bbxp::test
