#include "shell.hpp"

namespace bbxp::test {
namespace {

const std::string self_employed = " --where 'status = self-employed'";
const std::string married = " --where 'married = 1'";

class Range : public Shell {
 protected:
  [[nodiscard]] Json ends(const std::string& arguments) const {
    const Json found = result("bbxp range " + arguments);
    EXPECT_EQ(found.at("exact"), true);
    for (const char* end : {"min", "max"})
      EXPECT_EQ(found[end].at("bound"), found[end].at("value"));
    return {found["min"]["value"], found["max"]["value"]};
  }
};

TEST_F(Range, GivesTheSixLoanRanges) {
  const std::string band = "examples/loan.json --where '2000 < income <= 3000'";
  EXPECT_EQ(ends(band + self_employed + married), Json({2000, 2000}));
  EXPECT_EQ(ends("examples/loan.json --where 'income <= 3000'" + self_employed + married),
            Json({500, 2000}));
  EXPECT_EQ(ends("examples/loan.json --where 'income > 2000'" + self_employed + married),
            Json({2000, 2250}));
  EXPECT_EQ(ends(band + married), Json({1500, 2000}));
  EXPECT_EQ(ends(band + self_employed), Json({2000, 2100}));
  EXPECT_EQ(ends("examples/loan.json"), Json({-100, 2500}));
}

TEST_F(Range, TakesConditionsJoinedByAnd) {
  EXPECT_EQ(ends("examples/loan.json --where '2000 < income <= 3000 and married = 1'"),
            Json({1500, 2000}));
  write(
      "and.json",
      R"({"bbxp_model": 1, "features": [{"name": "a and b", "labels": ["x", "x and y"]}, {"name": "c"}],
    "trees": [{"if": "a and b", "in": ["x"], "then": 1, "else": 2}, {"if": "c", "<=": 0, "then": 10, "else": 20}]})");
  EXPECT_EQ(ends("and.json --where 'a and b = x and c > 0'"), Json({21, 21}));
  EXPECT_EQ(ends(R"(and.json --where 'c > 0 and a and b = "x and y"')"), Json({22, 22}));
}

TEST_F(Range, TakesItsTermFromARow) {
  EXPECT_EQ(ends("--keep income --keep Married" + loan), Json({1500, 2000}));
  EXPECT_EQ(ends(loan + "--free income"), Json({500, 2250}));
  EXPECT_EQ(ends(loan + "--free income --where 'income > 1000'"), Json({1500, 2250}));
  EXPECT_EQ(result("bbxp range" + loan + "--free status")["min"].at("witness"),
            R"({"income": 2200, "status": "unemployed", "married": 1})"_json);
  EXPECT_EQ(output("bbxp range" + loan + "--free status"),
            "Row 0: the prediction is 2000.\n"
            "It is between 1500 and 2000 for every row that differs from this one only in status.\n"
            "This range is exact. These rows reach its ends (other features as in this row):\n"
            "\n"
            "  Feature   This row        Lowest: 1500   Highest: 2000\n"
            "  status    self-employed   unemployed     self-employed\n");
}

TEST_F(Range, HasWitnessesThatPredictItsEnds) {
  const std::string model = " conformance/xgb_cat_pandas/model.json ";
  const Json found = result("bbxp range" + model);
  for (const char* end : {"min", "max"}) {
    std::string header = "id";
    std::string cells = "0";
    for (const auto& [name, value] : found[end].at("witness").items()) {
      header += ',' + name;
      cells += ",\"";
      for (const char letter : value.is_string() ? value.get<std::string>() : value.dump()) {
        cells.append(letter == '"' ? 2 : 1, letter);
      }
      cells += '"';
    }
    write("witness.csv", header.append("\n").append(cells));
    EXPECT_EQ(result("bbxp predict" + model + "witness.csv")["predictions"][0],
              found[end]["value"]);
  }
}

TEST_F(Range, ShowsValuesAgainstBoundsWhenCutShort) {
  write_hard_model();
  const std::string command = "bbxp range hard.json --work-limit 20 --threads 1";
  const Json found = result(command);
  EXPECT_EQ(found.at("exact"), false);
  EXPECT_EQ(found.at("stop"), "work");
  EXPECT_LT(found["max"]["value"], found["max"]["bound"]);
  EXPECT_LT(found["min"]["bound"], found["min"]["value"]);

  const std::string text = output(command);
  EXPECT_THAT(text, testing::ContainsRegex("Reached +Proven bound\n +Lowest +" +
                                           found["min"]["value"].dump()));
  EXPECT_THAT(text, HasSubstr("f119: "));
  EXPECT_LT(lines_of(text).size(), 60);
}

TEST_F(Range, WritesCsv) {
  const auto lines = lines_of(output("bbxp range" + loan + "--keep married --format csv"));
  EXPECT_THAT(lines.at(0),
              testing::StartsWith("row,term,min,max,min_bound,max_bound,exact,min_witness,"));
  EXPECT_THAT(lines.at(1),
              testing::StartsWith("0,married = 1,0,2250,0,2250,true,\"{\"\"income\"\": "));
}

using Check = Shell;

TEST_F(Check, ConfirmsThePapersExplanation) {
  const std::string command =
      "bbxp check examples/loan.json --interval 2000,2250 --where 'income > 2000'" + self_employed +
      married;
  const Json found = result(command);
  EXPECT_EQ(found.at("holds"), true);
  EXPECT_EQ(found.at("witness"), nullptr);
  EXPECT_THAT(output(command),
              testing::StartsWith("Yes: the prediction is between 2000 and 2250 "));
}

TEST_F(Check, ShowsARowThatBreaksTheClaim) {
  const std::string command =
      "bbxp check examples/loan.json --interval 2000,2250 --where 'income > 2000'" + self_employed;
  const Json found = result(command, 1);
  EXPECT_EQ(found.at("holds"), false);
  EXPECT_EQ(found.at("interval"), Json({2000, 2250}));
  EXPECT_EQ(found.at("term").size(), 2);
  EXPECT_GT(found["witness"].at("income"), 3000);
  EXPECT_EQ(found["witness"].at("married"), 0);
  const std::string text = run(command).out;
  EXPECT_THAT(text, testing::StartsWith("No: "));
  EXPECT_THAT(text, HasSubstr("a row for which it is 2350"));
  EXPECT_THAT(text, testing::ContainsRegex("married +false"));
  EXPECT_THAT(run(command + " --format csv").out,
              HasSubstr("\nincome > 2000 and status = self-employed,2000,2250,false,\"{"));
}

TEST_F(Check, IsUndecidedAtALimit) {
  write_hard_model();
  const std::string command = "bbxp check hard.json --at-most 30000 --work-limit 5 --threads 1";
  const Json found = result(command, 3);
  EXPECT_EQ(found.at("holds"), nullptr);
  EXPECT_EQ(found.at("stop"), "work");
  EXPECT_THAT(run(command).out, testing::StartsWith("Undecided: "));
}

using Export = Shell;

TEST_F(Export, WritesTheSameToAFileAndToStandardOutput) {
  const std::string command =
      "bbxp export examples/loan.json --milp paper --where 'income > 2000' ";
  EXPECT_EQ(output(command + "--end max -o max.lp"), "");
  EXPECT_THAT(read("max.lp"), HasSubstr("Maximize"));
  EXPECT_EQ(output(command + "--end max"), read("max.lp"));
  EXPECT_THAT(output(command + "--end min"), HasSubstr("Minimize"));
  EXPECT_NE(output(command + "--at-least 1500 --epsilon 1"), output(command + "--at-least 1500"));
}

TEST_F(Export, TakesItsQueryFromOneRow) {
  EXPECT_EQ(output("bbxp export" + loan + "--keep status --tolerance 100"),
            output("bbxp export examples/loan.json --interval 1900,2100" + self_employed));
  EXPECT_THAT(refusal("bbxp export" + diabetes + "--keep age --end min"), HasSubstr("--row N"));
}

TEST_F(Export, LosesNoFile) {
  write("kept.lp", "old");
  EXPECT_THAT(refusal("bbxp export examples/loan.json --end min --where 'income < 0' --where "
                      "'income > 1' -o kept.lp"),
              HasSubstr("no row"));
  EXPECT_EQ(read("kept.lp"), "old");
  EXPECT_THAT(refusal("bbxp export examples/loan.json --end min -o ./examples/loan.json"),
              HasSubstr("would replace another file"));
}

}  // namespace
}  // namespace bbxp::test
