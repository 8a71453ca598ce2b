#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "shell.hpp"

namespace bbxp::test {
namespace {

const std::string diabetes_model = "examples/diabetes.json";
const std::string patients = "examples/diabetes.csv";

class Expect : public Shell {
 protected:
  /// Compares a model with scores that `flags` and then `save` made from the same rows.
  [[nodiscard]] Outcome compare(
      const std::string& model, const std::string& rows, const std::string& flags,
      const std::function<std::string(double)>& save = [](double x) {
        return fmt::format("{:.6g}", x);
      }) const {
    const auto results =
        objects_in(output(fmt::format("bbxp predict {} {} {} --format json", model, rows, flags)));
    const auto lines = lines_of(read(rows));
    std::string scored = lines.at(0) + ",score\n";
    for (std::size_t row = 0; row < results.size(); ++row) {
      scored += fmt::format("{},{}\n", lines.at(row + 1), save(results[row]["predictions"].back()));
    }
    write("scored.csv", scored);
    return run(fmt::format("bbxp predict {} scored.csv --expect score", model));
  }

  static void expect_cause(const Outcome& outcome, const std::string& words) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
};

TEST_F(Expect, AcceptsScoresThatWereSavedWithFewerDigits) {
  for (const char* format : {"{}", "{:.7g}", "{:.2f}", "{:.3e}", "{:.0f}"}) {
    const Outcome outcome = compare(diabetes_model, patients, "",
                                    [&](double x) { return fmt::format(fmt::runtime(format), x); });
    EXPECT_EQ(outcome.status, 0) << format << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("match column \"score\" in 20 rows"));
  }
}

TEST_F(Expect, SaysWhenItFindsNoCause) {
  const Outcome outcome = run("bbxp predict" + diabetes + "--expect progression");
  expect_cause(outcome, "row 0 has \"321\"");
  expect_cause(outcome, "None of the usual causes");
}

TEST_F(Expect, FindsATransformOrAConstantOffset) {
  expect_cause(compare(diabetes_model, patients, "--transform exp"), "use --transform exp.");
  expect_cause(compare(diabetes_model, patients, "--transform linear:2.5,-40"),
               "use --transform linear:2.5,-40.");
  expect_cause(compare(diabetes_model, patients, "--offset 3.25"), "use --offset 3.25.");
  const std::string folder_of_case = "conformance/xgb_squarederror/";
  for (const std::string name : {"expm1", "sigmoid"}) {
    expect_cause(
        compare(folder_of_case + "model.json", folder_of_case + "rows.csv", "--transform " + name),
        "use --transform " + name + '.');
  }
}

TEST_F(Expect, FindsAnOffsetOrAnExposureInAnotherColumn) {
  write("rate.json",
        R"({"bbxp_model": 1, "features": [{"name": "age"}], "link": {"function": "exp"},
    "trees": [{"if": "age", "<=": 25, "then": 1, "else": 0}]})");
  write("logs.csv", "age,log_years\n20,0.5\n40,-1\n50,2\n");
  expect_cause(compare("rate.json", "logs.csv", "--offset log_years"),
               "use --offset \"log_years\"");
  write("years.csv", "age,years,score\n20,2,5.43656\n40,0.5,0.5\n50,3,3\n");
  expect_cause(run("bbxp predict rate.json years.csv --expect score"),
               "the logarithm of column \"years\"");
}

TEST_F(Expect, FindsAnotherNumberOfTrees) {
  const std::string stopped = "conformance/xgb_early_stopping/";
  const Outcome all = compare(stopped + "model.json", stopped + "rows.csv", "--trees all");
  const Outcome best = compare(stopped + "model.json", stopped + "rows.csv", "--trees best");
  EXPECT_EQ(all.status + best.status, 1);
  expect_cause(all.status == 1 ? all : best,
               all.status == 1 ? "use --trees all" : "use --trees best");
}

TEST_F(Expect, FindsCodesAndSentinels) {
  write("shop.json", R"({"bbxp_model": 1,
    "features": [{"name": "size"}, {"name": "shop", "labels": ["1", "0"], "label_type": "number"}],
    "trees": [{"if": "size", "<=": 5, "then": 1, "else": 2}, {"if": "shop", "in": ["1"], "then": 10, "else": 30}]})");
  write("sales.csv", "size,shop\n1,0\n-999,1\n7,1\n-999,0\n");
  expect_cause(compare("shop.json", "sales.csv", "--codes"), "add --codes");
  expect_cause(compare("shop.json", "sales.csv", "--missing -999"), "use --missing -999.");
}

TEST_F(Expect, KnowsAClassifiersMarginsProbabilitiesAndLabels) {
  const std::string binary = "conformance/lgb_binary_sigmoid/";
  const auto scored = [&](const std::function<double(double)>& change) {
    return compare(binary + "model.txt", binary + "rows.csv", "",
                   [&](double p) { return fmt::format("{}", change(p)); });
  };
  expect_cause(scored([](double p) { return 1 - p; }), "the other class");
  EXPECT_EQ(scored([](double p) { return p > 0.5 ? 1 : 0; }).status, 0);
  EXPECT_EQ(scored([](double p) { return p > 0.5 ? 0 : 1; }).status, 1);

  const std::string poisson = "conformance/lgb_poisson/";
  expect_cause(compare(poisson + "model.txt", poisson + "rows.csv", "",
                       [](double rate) { return fmt::format("{:.5f}", std::log(rate)); }),
               "add --margin");
  expect_cause(
      compare("conformance/xgb_softprob/model.json", "conformance/xgb_softprob/rows.csv", ""),
      "use --output 2");
}

TEST_F(Expect, ReadsOffsetsAndScoresWithTheTablesDecimalMark) {
  write("small.json", R"({"bbxp_model": 1, "features": [{"name": "x"}], "trees": [1]})");
  write("commas.csv", "x;base;score\n0,5;1,125;2,125\n");
  const std::string command = "bbxp predict small.json commas.csv --offset base --expect score";
  EXPECT_EQ(result(command)["predictions"][0], 2.125);
  write("commas.csv", "x;base;score\n0,5;1.125;1126\n");
  EXPECT_THAT(run(command).err, HasSubstr("column \"base\": the point in \"1.125\" may separate"));
}

TEST_F(Expect, TakesNoShortNumberForARoundedOne) {
  write("small.json", R"({"bbxp_model": 1, "features": [{"name": "x"}], "trees": [0.6]})");
  write("one.csv", "x,score\n0,1\n");
  EXPECT_EQ(run("bbxp predict small.json one.csv --expect score").status, 1);
}

}  // namespace
}  // namespace bbxp::test
