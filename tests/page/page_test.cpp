#include <fmt/format.h>

#include <cmath>
#include <random>

#include "page/axis.hpp"
#include "page/distribution.hpp"
#include "samples.hpp"
#include "support/brute_force.hpp"

namespace bbxp::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// What is left of the page's main part without its tags.
std::string words_of(const std::string& page) {
  std::string words;
  bool in_tag = false;
  for (std::size_t place = page.find("<main>"), end = page.find("</main>"); place < end; ++place) {
    if (page[place] == '<' || page[place] == '>') {
      in_tag = page[place] == '<';
    } else if (!in_tag) {
      words += page[place];
    }
  }
  return words;
}

class LoanPage : public testing::Test, public Loan {
 protected:
  std::string words(const Target& target, const Preferences& preferences = {},
                    std::span<const Row> data = {}) {
    return words_of(page_of(oracle, section_of(oracle, applicant, target, preferences),
                            {.data = data, .preferences = preferences}));
  }
};

TEST_F(LoanPage, HasTheClaimTheConditionsTheTradeoffACounterfactualAndTheAssumptions) {
  EXPECT_THAT(words(Interval{2000, 2250}),
              AllOf(HasSubstr("The prediction is 2000. It stays between 2000 and 2250 for every "
                              "row that meets these 2 conditions."),
                    HasSubstr("2000 &#60; income &#60;= 3000"), HasSubstr("This row: 2200"),
                    HasSubstr("between -100 and 2500"), HasSubstr("One change takes"),
                    HasSubstr("3 trees on 3 features"), Not(HasSubstr("of the data"))));
}

TEST_F(LoanPage, CountsTheRowsOfTheDataThatTheClaimCovers) {
  const std::vector<Row> data{{2500, 0, 1}, {2500, 1, 1}, {900, 0, 0}, {3000, 2, 1}};
  EXPECT_THAT(
      words(Interval{2000, 2250}, {}, data),
      AllOf(HasSubstr("covers 2 of the data's 4 rows (50%)"), HasSubstr("75% of the data")));
}

TEST_F(LoanPage, SaysThatAClaimIsLocal) {
  const std::vector<Row> data{{0, 0, 1}, {4000, 1, 1}};
  EXPECT_THAT(words(Interval::at_least(2000), {.data = Data(oracle, data), .within = 2}, data),
              AllOf(HasSubstr("for every nearby row"), HasSubstr("Nothing is claimed of other")));
}

TEST_F(LoanPage, ClaimsNothingIfNoExplanationAvoidsAFeature) {
  EXPECT_THAT(words(Interval::at_least(2000), {.avoid = {0}}),
              AllOf(HasSubstr("No explanation without income"), Not(HasSubstr("It stays"))));
}

TEST_F(LoanPage, SaysThatNothingLeavesAWideInterval) {
  EXPECT_THAT(words(Interval::at_least(-100)),
              AllOf(HasSubstr("for every possible row"),
                    HasSubstr("No change takes the prediction out of the claim&#39;s interval.")));
}

TEST_F(LoanPage, RefusesNoRowsAndTooMany) {
  std::vector<PageSection> sections;
  EXPECT_THAT([&] { to_html(oracle, sections); }, fails_with("from 1 to 500 rows"));
  sections.resize(most_page_sections + 1);
  EXPECT_THAT([&] { to_html(oracle, sections); }, fails_with("there are 501"));
}

TEST(ExplanationPage, SaysWhatALimitLeftOpen) {
  const Oracle oracle(load_model(source_dir / "examples/diabetes.json"));
  const Row row = read_rows(source_dir / "examples/diabetes.csv", oracle.model()).at(0);
  const PageSection section =
      section_of(oracle, row, Interval::at_least(150), {}, {.work_limit = 1, .threads = 1});
  EXPECT_THAT(words_of(page_of(oracle, section)),
              AllOf(HasSubstr("Cut short"), HasSubstr("may not be tight"),
                    Not(HasSubstr("No condition can be dropped")), Not(HasSubstr("No change"))));
}

TEST(ExplanationPage, RoundsALongThresholdInwardAndSaysSo) {
  const Oracle oracle(parse_model(R"({"bbxp_model": 1, "features": ["a.b"], "trees": [
      {"if": "a.b", "<=": 0.00000012345, "then": 0,
       "else": {"if": "a.b", "<=": 42.50000000000001, "then": 1, "else": 0}}]})"));
  EXPECT_THAT(
      words_of(page_of(oracle, section_of(oracle, Row{1}, Interval{1, 1}))),
      AllOf(HasSubstr("1.2345e-07 &#60; a.b &#60;= 42.5This row"), HasSubstr("rounded inward")));
}

TEST(ExplanationPage, DrawsRandomModelsAndCountsTheirRowsAsTheOracleDoes) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const bool classifier = seed % 3 == 0;
    const RandomCase random =
        random_case(seed, {.classifier = classifier, .domain = seed % 2 == 0});
    const Oracle oracle(random.model, random.options);
    std::mt19937 engine(seed);
    std::vector<Row> data;
    while (data.size() < 60) {
      std::vector<double> values;
      values.reserve(random.axes.size());
      for (const auto& axis : random.axes)
        values.push_back(axis.values[engine() % axis.values.size()]);
      data.push_back(random.row_of(values));
    }
    const Target target = classifier
                              ? Target(Class{random.model.predict(data[0]).class_index.value()})
                              : Interval::at_least(oracle.predict(data[0]));
    const PageSection section = section_of(oracle, data[0], target);
    const auto covered = std::ranges::count_if(
        data, [&](const Row& row) { return oracle.covers(section.result.explanation.term, row); });
    const std::string page = page_of(oracle, section, {.data = data});
    EXPECT_THAT(page, AllOf(HasSubstr(fmt::format("covers <b>{} of the data's 60 rows", covered)),
                            Not(HasSubstr("nan")), Not(HasSubstr("inf%")),
                            Not(HasSubstr("width=\"-")), Not(HasSubstr("height=\"-"))));
  }
}

TEST(PageAxis, HasRisingRoundTicksAtEveryScale) {
  for (const Interval span : {Interval{0, 1},
                              {-3, 250},
                              {5, 5},
                              {0, 0},
                              {1e-9, 3e-9},
                              {-1e29, 1e29},
                              {123456789, 123456790},
                              {0, 1e-35},
                              {2, Interval{}.hi}}) {
    SCOPED_TRACE(fmt::format("{} to {}", span.lo, span.hi));
    page::Extent extent;
    extent.add(span.lo);
    extent.add(span.hi);
    const page::Axis axis(extent);
    EXPECT_GT(axis.percent(span.lo), 0);
    const std::vector<page::Axis::Tick> ticks = axis.ticks();
    EXPECT_THAT(ticks.size(), AllOf(testing::Ge(1), testing::Le(7)));
    double last = 0;
    for (const auto& [percent, label] : ticks) {
      EXPECT_GT(percent, last);
      EXPECT_EQ(axis.percent(std::stod(label)), percent);
      last = percent;
    }
  }
}

TEST_F(LoanPage, BarsHoldEachRowOnceAndOnlyAllIsAHundredPercent) {
  std::vector<Row> rows{{1e12, 0, 0}};
  while (rows.size() < 5000) rows.push_back({std::sqrt(rows.size()), 0, 0});
  page::Distribution data(oracle, rows);
  std::size_t end = 0;
  for (const page::Column::Bar& bar : data.column(0).bars) {
    EXPECT_EQ(bar.first, end);
    EXPECT_LT(bar.span.hi, 200) << "an outlier squeezes the others";
    end = bar.end;
  }
  EXPECT_EQ(end, rows.size());
  EXPECT_EQ(data.share(0), "0%");
  EXPECT_EQ(data.share(1), "under 0.1%");
  EXPECT_EQ(data.share(4980), "99.6%");
  EXPECT_EQ(data.share(4999), "over 99.9%");
  EXPECT_EQ(data.share(5000), "100%");
}

}  // namespace
}  // namespace bbxp::test
