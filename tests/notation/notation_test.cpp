#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "model/arithmetic.hpp"
#include "notation/csv.hpp"
#include "notation/digits.hpp"
#include "notation/json_values.hpp"
#include "notation/layout.hpp"
#include "text/numbers.hpp"

namespace bbxp::report {
namespace {

TEST(Digits, RoundsBoundsOutward) {
  const Digits digits{};
  EXPECT_EQ(digits.nearest(2.0 / 3), "0.666667");
  EXPECT_EQ(digits.down(2.0 / 3), "0.666666");
  EXPECT_EQ(digits.up(1.0 / 3), "0.333334");
  EXPECT_EQ(digits.down(-1.0 / 3), "-0.333334");
  EXPECT_EQ(digits.down(9.9999999999), "9.99999");
  EXPECT_EQ(digits.up(9.9999999999), "10");
  EXPECT_EQ(digits.up(12345678.91234), "12345679");
  EXPECT_EQ(digits.up(infinity), "inf");
}

TEST(Digits, LeavesTypedNumbersAlone) {
  EXPECT_EQ(Digits{}.down(0.1), "0.1");
  EXPECT_EQ(Digits{}.up(1234.5678), "1234.5678");
  EXPECT_EQ(Digits{}.up(0), "0");
  EXPECT_EQ(Digits{}.down(10028.5625), "10028.5");
}

TEST(Digits, TellsCloseNumbersApart) {
  const double above = 1.00000001234;
  EXPECT_EQ(Digits({1, above}).nearest(above), "1.00000001");
  const double next = std::nextafter(1.0, 2.0);
  EXPECT_EQ(Digits({1, next}).nearest(next), "1.0000000000000002");
}

TEST(Digits, NeverRoundsABoundInward) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto number = std::bit_cast<double>(random());
    if (std::isnan(number)) continue;
    const Digits digits{number, number * (1 + std::ldexp(1, -trial % 60))};
    ASSERT_LE(parse_number(digits.down(number)).value(), number);
    ASSERT_GE(parse_number(digits.up(number)).value(), number);
  }
}

TEST(Layout, AlignsByDisplayWidth) {
  const std::vector<Cells> lines{{"年齢", "1"}, {"e\u0301", "2"}, {"abc", ""}};
  EXPECT_EQ(columns(lines), "  年齢   1\n  e\u0301      2\n  abc\n");
}

TEST(Layout, ContinuesAfterALongCellOnTheNextLine) {
  const std::string wide(70, 'x');
  const std::vector<Cells> lines{{"a", "1"}, {wide, "2"}};
  EXPECT_EQ(columns(lines), "  a   1\n  " + wide + "\n      2\n");
}

TEST(Csv, KeepsFormulasAsTextAndNumbersAsNumbers) {
  for (const std::string formula : {"=1+1", "+x", "@x", "-1+x", " =x", "-inf"}) {
    EXPECT_EQ(csv_cell(formula), '\'' + formula);
  }
  EXPECT_EQ(csv_cell("-1.5"), "-1.5");
  EXPECT_EQ(csv_cell("a;=b"), "\"a;=b\"");
  EXPECT_EQ(csv_cell("say \"a\"\nb\r"), "\"say \"\"a\"\"\nb\\u000d\"");
}

TEST(Json, GivesLabelsTheirType) {
  EXPECT_EQ(json::label("7", LabelType::text), "\"7\"");
  EXPECT_EQ(json::label("9007199254740993", LabelType::number), "9007199254740993");
  EXPECT_EQ(json::label("007", LabelType::number), "7");
  EXPECT_EQ(json::label("+.5", LabelType::number), "0.5");
  EXPECT_EQ(json::label("True", LabelType::boolean), "true");
  EXPECT_EQ(json::label("0", LabelType::boolean), "false");
}

TEST(Json, WritesAWitnessThatTheFrameworkAccepts) {
  const auto labelled = [](const char* name, std::vector<std::string> labels, LabelType type) {
    return Feature{name, Feature::Kind::categorical, std::move(labels), type,
                   Feature::Unseen::other};
  };
  const Model model(Ensemble{.features = {{"x"},
                                          labelled("city", {"Oslo", "other"}, LabelType::text),
                                          labelled("shop", {"7", "3"}, LabelType::number)}});
  EXPECT_EQ(json::witness(model, Row{-infinity, 2, 2}),
            R"({"x": -1e999, "city": "other_", "shop": 8})");
  EXPECT_EQ(json::witness(model, Row{missing_value, 0, 1}),
            R"({"x": null, "city": "Oslo", "shop": 3})");
}

}  // namespace
}  // namespace bbxp::report
