// What a model's file does not say: offsets, transforms, missing values and domains.

#include <cmath>

#include "shell.hpp"

namespace bbxp::test {
namespace {

class Assumptions : public Shell {
 protected:
  Assumptions() {
    write("rate.json",
          R"({"bbxp_model": 1, "features": [{"name": "age"}], "link": {"function": "exp"},
      "trees": [{"if": "age", "<=": 25.5, "missing": "then", "then": 1, "else": 0}]})");
    write("policies.csv", "policy,age,log_years\nA,20,0\nB,40,2\n");
  }
};

TEST_F(Assumptions, EachRowHasItsOwnOffset) {
  const std::string rows = " rate.json policies.csv --offset log_years --id policy --format json ";
  const auto predictions = objects_in(output("bbxp predict" + rows));
  EXPECT_EQ(predictions.at(0).at("margins"), "[1]"_json);
  EXPECT_EQ(predictions.at(1), Json({{"row", 1},
                                     {"id", "B"},
                                     {"margins", {2}},
                                     {"predictions", {std::exp(2.0)}},
                                     {"offset", 2}}));
  EXPECT_EQ(
      objects_in(output("bbxp explain" + rows + "--tolerance 1 --margin")).at(1).at("interval"),
      "[1, 3]"_json);
  EXPECT_EQ(objects_in(output("bbxp range" + rows + "--free age")).at(1)["max"]["value"],
            std::exp(3.0));
  EXPECT_EQ(result("bbxp range rate.json --offset -1")["max"]["value"], 1);
}

TEST_F(Assumptions, AnOffsetMayHaveADecimalCommaButNotBeMissing) {
  write("commas.csv", "age;log_years\n40;0,5\n40;\n40;1,250\n");
  const Outcome outcome = run("bbxp predict rate.json commas.csv --offset log_years --format json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("line 3 (row 1): the offset"));
  EXPECT_EQ(objects_in(outcome.out).at(0).at("offset"), 0.5);
  EXPECT_EQ(objects_in(outcome.out).at(1).at("offset"), 1.25);
}

TEST_F(Assumptions, ALogLinkWithoutAnOffsetGetsANotice) {
  EXPECT_THAT(run("bbxp predict rate.json policies.csv").err, HasSubstr("--offset"));
  EXPECT_THAT(run("bbxp range rate.json").err, HasSubstr("--offset"));
  EXPECT_EQ(run("bbxp range rate.json --offset 0").err, "");
  EXPECT_EQ(run("bbxp range examples/loan.json").err, "");
}

TEST_F(Assumptions, EveryClaimStatesThem) {
  EXPECT_EQ(output("bbxp domain rate.json policies.csv -o ages"), "");
  const std::string flags = " --offset 0.5 --transform linear:2,-1 --missing -999 --domain ages";
  for (const std::string command : {"bbxp predict rate.json policies.csv --row 0",
                                    "bbxp explain rate.json policies.csv --row 0",
                                    "bbxp range rate.json", "bbxp check rate.json --at-least 0"}) {
    const Json found = result(command + flags);
    EXPECT_EQ(found.at("offset"), 0.5);
    EXPECT_EQ(found.at("transform"), "linear:2,-1");
    EXPECT_EQ(found.at("missing"), -999);
    EXPECT_EQ(found.at("domain"), "ages");
    EXPECT_THAT(output(command + flags + " --format csv"),
                testing::EndsWith(",0.5,\"linear:2,-1\",-999,ages\n"));
    EXPECT_THAT(
        output(command + flags),
        testing::AllOf(HasSubstr("the domain in ages"), HasSubstr("offset"), HasSubstr("0.5"),
                       HasSubstr("the transform linear:2,-1"), HasSubstr("-999 means missing")));
  }
}

TEST_F(Assumptions, ASentinelGoesTheWayOfAMissingValue) {
  write("unknown.csv", "age\n999\n");
  EXPECT_EQ(result("bbxp predict rate.json unknown.csv").at("margins"), "[0]"_json);
  EXPECT_EQ(result("bbxp predict rate.json unknown.csv --missing 999").at("margins"), "[1]"_json);
}

TEST_F(Assumptions, ARowOutsideTheDomainIsReported) {
  EXPECT_EQ(output("bbxp domain rate.json policies.csv -o ages"), "");
  EXPECT_EQ(output("bbxp domain rate.json policies.csv"), read("ages"));
  write("more.csv", "age\n30\n90\n22\n");
  for (const std::string command : {"predict", "explain", "range --free age"}) {
    const Outcome outcome =
        run("bbxp " + command + " rate.json more.csv --domain ages --format json");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("line 3"));
    EXPECT_EQ(objects_in(outcome.out).size(), 2);
  }
  EXPECT_THAT(output("bbxp explain rate.json more.csv --domain ages --row 2"),
              HasSubstr("age <= 25 "));
}

TEST_F(Assumptions, AModelWithoutNamesTakesThemFromTheHeader) {
  write(
      "nameless.json",
      R"({"bbxp_model": 1, "features": [{}], "trees": [{"if": 0, "<=": 25.5, "then": 1, "else": 0}]})");
  write("ages.csv", "age\n20\n40\n");
  EXPECT_EQ(output("bbxp domain nameless.json ages.csv -o ages"), "");
  EXPECT_THAT(output("bbxp explain nameless.json ages.csv --domain ages"), HasSubstr("age <= 25 "));
  EXPECT_EQ(result("bbxp range nameless.json --domain ages")["max"]["value"], 1);
  EXPECT_EQ(result("bbxp check nameless.json --names ages.csv --where 'age <= 25' --at-least 1")
                .at("holds"),
            true);
  EXPECT_THAT(refusal("bbxp range nameless.json --where 'age <= 25'"), HasSubstr("--names FILE"));
  for (const std::string name : {"age", "f0"}) {
    EXPECT_EQ(result("bbxp range nameless.json ages.csv --row 1 --keep " + name)["max"]["value"],
              0);
  }
}

using Verbs = Shell;

TEST_F(Verbs, ThoseThatOnlyPythonHasPointToTheirFlags) {
  EXPECT_THAT(refusal("bbxp effects m.json"), HasSubstr("Use bbxp range MODEL --effects."));
  EXPECT_THAT(refusal("bbxp rules m.json"), HasSubstr("Use bbxp check MODEL --rules."));
}

}  // namespace
}  // namespace bbxp::test
