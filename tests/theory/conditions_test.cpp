#include <gtest/gtest.h>

#include <cmath>

#include "bbxp/bbxp.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

constexpr double zero_band = 1.0000000180025095e-35;
constexpr Arithmetic xgboost{.input = Precision::f32, .test = Arithmetic::Test::less};
constexpr Arithmetic lightgbm{.zero_band = zero_band};

/// One stump on `x` for each threshold, which gives 1 on the right, and more features to name.
Model stumps(Arithmetic arithmetic, const std::vector<double>& thresholds,
             bool missing_left = false) {
  Ensemble ensemble{
      .features = {{"x"},
                   {"net income"},
                   {"a<b"},
                   {"2024"},
                   {"city", Feature::Kind::categorical, {"New York", "a, b", "in", "Oslo"}},
                   {"code", Feature::Kind::categorical},
                   {"flag", Feature::Kind::boolean}},
      .arithmetic = arithmetic};
  for (const double threshold : thresholds) {
    ensemble.trees.push_back(
        {{{.threshold = threshold, .left = 1, .right = 2, .missing_goes_left = missing_left},
          {.value = 0},
          {.value = 1}}});
    missing_left = false;
  }
  return Model(ensemble);
}

Row row_with(double x) { return {x, 0, 0, 0, 0, 0, 0}; }

std::string cell_of(const Oracle& oracle, double x) {
  const Row row = row_with(x);
  return oracle.describe(oracle.keep(row, std::vector<std::size_t>{0}).at(0), row);
}

TEST(Conditions, AreReadAsPeopleTypeThem) {
  const Oracle oracle(stumps({}, {1}));
  const std::vector<std::pair<std::string, std::string>> typed_and_shown{
      {"x>2000", "x > 2000"},
      {"  2000 < X <= 3e3 ", "2000 < x <= 3000"},
      {"5 >= x", "x <= 5"},
      {"5 > x > -1.5", "-1.5 < x < 5"},
      {"x == 3", "x = 3"},
      {"x < 0 OR Missing", "x < 0 or missing"},
      {"x is missing", "x is missing"},
      {"x Is Not Missing", "x is not missing"},
      {"Net_Income >= +1", "net income >= 1"},
      {R"("a<b" < 1)", R"("a<b" < 1)"},
      {R"(1 < "2024")", R"("2024" > 1)"},
      {"f1 > 0", "net income > 0"},
      {"city = New York", "city = New York"},
      {R"(city in {Oslo,"a, b"})", R"(city in {"a, b", Oslo})"},
      {R"(city != "in")", R"(city not in {"in"})"},
      {"code not in {7, 3.0}", "code not in {3, 7}"},
      {"flag = TRUE", "flag = 1"},
      {"flag != 1", "flag = 0"},
      {"flag > 0.5", "flag = 1"}};
  for (const auto& [typed, shown] : typed_and_shown) {
    EXPECT_EQ(oracle.describe(oracle.parse(typed)), shown);
    EXPECT_EQ(oracle.describe(oracle.parse(shown)), shown);
  }
}

TEST(Conditions, MistakesAreNamed) {
  const Oracle oracle(stumps({}, {1}));
  const std::vector<std::pair<std::string, std::string>> typed_and_cause{
      {"", "expected a feature"},
      {"x", "expected a comparison"},
      {"x >", "expected a number"},
      {"x > 1,5", "more after the condition"},
      {"x > nan", "not a number"},
      {"1 < x > 2", "opposite directions"},
      {"x != 3", "more than one interval"},
      {"net incme > 1", R"(The nearest is "net income")"},
      {"city = oslo", R"(The nearest is "Oslo")"},
      {"city > 1", "no order"},
      {"city in {Oslo", R"(expected "," or "}")"},
      {R"(city = "Oslo)", "double quotes"},
      {"code = Oslo", "no labels"}};
  for (const auto& [typed, cause] : typed_and_cause) {
    EXPECT_THAT(([&, &text = typed] { (void)oracle.parse(text); }), fails_with(cause)) << typed;
  }
}

TEST(Conditions, ThresholdsHaveTheFewestDigitsThatKeepTheirMeaning) {
  EXPECT_EQ(cell_of(Oracle(stumps(xgboost, {0.1F, 10.3F})), 5), "0.1 <= x < 10.3");
  const Oracle around_zero(stumps(lightgbm, {-zero_band, zero_band, 1, std::nextafter(2.5, 3)}));
  EXPECT_EQ(cell_of(around_zero, -1), "x < 0");
  EXPECT_EQ(cell_of(around_zero, 1e-40), "x = 0");
  EXPECT_EQ(cell_of(around_zero, 0.5), "0 < x <= 1");
  EXPECT_EQ(cell_of(around_zero, 2), "1 < x < 2.500000000000001");
  const Domain whole{{{.feature = 0, .integer = true}}};
  EXPECT_EQ(cell_of(Oracle(stumps(xgboost, {2.5, 6.5}), {whole}), 4), "3 <= x <= 6");
}

TEST(Conditions, NumbersAreRoundedLikeInputs) {
  const Oracle oracle(stumps(xgboost, {0.1F}));
  EXPECT_TRUE(oracle.covers({oracle.parse("x <= 0.1")}, row_with(0.1)));
  EXPECT_EQ(range(oracle, {oracle.parse("x < 0.1")}).max.value, 0);
  EXPECT_EQ(range(oracle, {oracle.parse("x <= 0.1")}).max.value, 1);
}

TEST(Conditions, AMissingValueIsMentionedOnlyWhereItMatters) {
  const Oracle alias(stumps(xgboost, {1, 2}));
  EXPECT_EQ(cell_of(alias, 3), "x >= 2");
  EXPECT_TRUE(alias.keep(row_with(3), std::vector<std::size_t>{0})[0].missing);
  EXPECT_EQ(cell_of(alias, std::nan("")), "x >= 2 or missing");
  const Oracle apart(stumps(xgboost, {1, 2}, true));
  EXPECT_EQ(cell_of(apart, std::nan("")), "x is missing");
  EXPECT_EQ(apart.describe(apart.parse("x >= 2 or missing")), "x >= 2 or missing");
}

TEST(Terms, OneThatNoRowSatisfiesIsRefused) {
  const Oracle oracle(stumps(xgboost, {1}));
  for (const std::vector<std::string>& texts :
       std::vector<std::vector<std::string>>{{"x > 2.5", "x < 2.2"},
                                             {"1 < x < 1.00000001"},
                                             {"x is missing", "x > 0"},
                                             {"city = Oslo", "city != Oslo"},
                                             {"flag > 1"}}) {
    Term term;
    for (const std::string& text : texts) term.push_back(oracle.parse(text));
    EXPECT_THAT([&] { range(oracle, term); }, fails_with("no row satisfies the term")) << texts[0];
  }
}

TEST(Terms, WitnessesHavePlainValuesThatSatisfyThem) {
  const Oracle oracle(stumps(xgboost, {2, 1987}));
  EXPECT_EQ(range(oracle).min.witness[0], 1);
  EXPECT_EQ(range(oracle).max.witness[0], 2000);
  EXPECT_EQ(range(oracle, {oracle.parse("2.51 < x < 2.7")}).max.witness[0], 2.6);
  EXPECT_EQ(range(oracle, {oracle.parse("code = 77")}).max.witness[5], 77);
}

TEST(Terms, NoOtherInputReachesTheValueThatMeansMissing) {
  const Model model = stumps(lightgbm, {-zero_band, zero_band}).with_usage({.missing = 0});
  const Range reached = range(Oracle(model));
  EXPECT_EQ(model.predict(Row{1e-40, 1, 1, 1, 1, 1, 1}).values[0], 2);
  EXPECT_EQ(reached.max.value, 2);
  EXPECT_THAT(
      [&] {
        (void)model.predict(Row{1, 1, 1, 1, 1, 0.5, 1});
      },
      fails_with("means missing"));
}

TEST(Terms, AConditionOnADummyIsOneOnItsGroup) {
  const Domain domain{.groups = {{"colour", {1, 2}, {"red", "green"}, "blue"}}};
  const Oracle oracle(stumps({}, {1}), {domain});
  EXPECT_EQ(oracle.describe(oracle.parse("net income = 1")), "colour = red");
  EXPECT_EQ(oracle.describe(oracle.parse("net income < 0.5")), "colour in {green, blue}");
  const Row both_hot{0, 1, 1, 0, 0, 0, 0};
  EXPECT_THAT([&] { explain(oracle, both_hot, Interval{}); }, fails_with("outside the domain"));
}

TEST(Conditions, TakeNoNameForAPositionAndNoLabelForACode) {
  const Model model(Ensemble{.features = {{"f1"}, {"f3"}, {"f7"}}});
  const Oracle oracle(model, {.domain = {{{.feature = 0, .categories = {{0, "1"}, {1, "2"}}}}}});
  EXPECT_THAT([&] { (void)oracle.parse("f2 > 0"); }, fails_with("no feature"));
  EXPECT_EQ(oracle.parse("f1 = 1.0"), oracle.parse("f1 = 1"));
  EXPECT_THAT([&] { (void)oracle.parse("f1 = 0"); }, fails_with("no category"));
}

}  // namespace
}  // namespace bbxp::test
