#include <fmt/format.h>

#include "shell.hpp"

namespace bbxp::test {
namespace {

const std::string endless_rows = "(echo income,status,married; yes 2200,employed,1) | ";

std::vector<int> row_numbers(const std::string& text) {
  std::vector<int> numbers;
  for (const Json& object : objects_in(text)) numbers.push_back(object.at("row"));
  return numbers;
}

using Rows = Shell;

TEST_F(Rows, PredictsInEachFormat) {
  EXPECT_EQ(output("bbxp predict" + loan), "row     prediction\n0       2000\n");
  EXPECT_EQ(output("bbxp predict" + loan + "--format csv --id status"),
            "row,id,margin,prediction\n0,self-employed,2000,2000\n");
  EXPECT_EQ(output("bbxp predict" + loan + "--format json"),
            "{\"row\": 0, \"margins\": [2000], \"predictions\": [2000]}\n");
}

TEST_F(Rows, PrintsTheFrameworksMarginsToTheBit) {
  const auto found = objects_in(
      output("cd conformance/xgb_softprob && bbxp predict model.json rows.csv --format json"));
  const auto expected = lines_of(read("conformance/xgb_softprob/expected.csv"));
  ASSERT_EQ(found.size(), expected.size() - 1);
  for (std::size_t row = 0; row < found.size(); ++row) {
    const Json numbers = Json::parse('[' + expected[row + 1] + ']');
    EXPECT_EQ(found[row].at("margins"), Json({numbers[0], numbers[1], numbers[2]}));
    EXPECT_TRUE(found[row].at("label").is_number_integer());
  }
}

TEST_F(Rows, AreAnsweredAlikeAndInOrderOnAnyNumberOfThreads) {
  const std::string one = output("bbxp explain" + diabetes + "--threads 1");
  EXPECT_THAT(one, HasSubstr("\nRow 19: "));
  const Outcome five = run("bbxp explain" + diabetes + "--threads 5");
  EXPECT_EQ(five.out, one);
  EXPECT_EQ(five.err, "");
}

TEST_F(Rows, AreSelectedOnceAndInOrder) {
  EXPECT_THAT(
      row_numbers(output("bbxp predict" + diabetes + "--row 9,5-7,0 --row 6-8 --format json")),
      testing::ElementsAre(0, 5, 6, 7, 8, 9));
}

TEST_F(Rows, PastTheEndAreAnErrorThatLosesNoAnswer) {
  const Outcome outcome = run("bbxp predict" + diabetes + "--row 18-25 --format json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(row_numbers(outcome.out), testing::ElementsAre(18, 19));
  EXPECT_THAT(outcome.err, HasSubstr("there is no row 20: it has 20 data rows"));
}

TEST_F(Rows, AreNotReadPastTheLastOneWanted) {
  EXPECT_EQ(result(endless_rows + "bbxp predict examples/loan.json - --row 5000").at("row"), 5000);
}

TEST_F(Rows, ThatAreBadAreReportedAndTheOthersAnswered) {
  write(
      "rows.csv",
      "income,status,married\n2200,employed,1\nlots,employed,1\n10,employed,1\n5000,employed,0\n");
  const Outcome outcome =
      run("bbxp explain examples/loan.json rows.csv --at-least 2000 --format json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(row_numbers(outcome.out), testing::ElementsAre(0, 3));
  EXPECT_THAT(lines_of(outcome.err),
              testing::ElementsAre(HasSubstr("rows.csv: line 3"), HasSubstr("rows.csv: line 4")));
}

TEST_F(Rows, MayHaveOtherNamesOrNone) {
  write("other.csv", "a,b,c\n2200,employed,0\n");
  EXPECT_EQ(result("bbxp predict examples/loan.json other.csv --by-position")["predictions"][0],
            2250);
  EXPECT_EQ(
      result(
          "echo 2200,employed,0 | bbxp predict examples/loan.json - --no-header")["predictions"][0],
      2250);
}

TEST_F(Rows, AreAnsweredBeforeTheNextOneArrives) {
  for (const std::string threads : {"1", "2"}) {
    // The second row is sent only once the answer to the first has been read.
    EXPECT_THAT(output("rm -f back; mkfifo back\n"
                       "(echo income,status,married; echo 1,employed,1; read line <back; echo "
                       "2200,employed,0) |"
                       "timeout 60 bbxp predict examples/loan.json - --format json --threads " +
                       threads + " | (read line; echo >back; cat)"),
                HasSubstr("\"row\": 1, \"margins\": [2250]"));
  }
}

TEST_F(Rows, EndWithoutSuccessAtAClosedPipe) {
  const Outcome outcome =
      run(endless_rows + "(bbxp predict examples/loan.json -; echo status $? >&2) | head -n 1");
  EXPECT_EQ(outcome.err, "status 2\n");
}

TEST_F(Rows, EndWithoutSuccessAtAFullDisk) {
  for (const std::string& command :
       {endless_rows + "bbxp explain examples/loan.json -", "bbxp predict" + loan,
        std::string("bbxp check examples/loan.json --at-least 0"), std::string("bbxp --help")}) {
    EXPECT_THAT(refusal(command + " >/dev/full"), HasSubstr("cannot write the results"));
  }
  EXPECT_THAT(refusal("bbxp domain" + loan + "-o /dev/full"), HasSubstr("cannot write"));
}

TEST_F(Rows, KeepFormulasAndControlCharactersAsText) {
  write(
      "odd.json",
      R"({"bbxp_model": 1, "features": [{"name": "=a\u001b[2J"}], "trees": [{"if": 0, "<=": 1, "then": 0, "else": 9}]})");
  write("odd.csv", "=a\x1b[2J,name\n0,@SUM(A1)\x1b[1m\n\x1b[3m,bad\n");
  for (const std::string format : {"text", "json", "csv"}) {
    for (const std::string command :
         {"predict", "explain", "range --free \"$(head -n 1 odd.csv | cut -d, -f1)\""}) {
      const Outcome outcome =
          run(fmt::format("bbxp {} odd.json odd.csv --id name --format {}", command, format));
      EXPECT_THAT(outcome.out, HasSubstr("SUM(A1)\\u001b[1m"));
      EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b")));
    }
    EXPECT_THAT(output("bbxp info odd.json --format " + format), HasSubstr("=a\\u001b[2J"));
  }
  EXPECT_THAT(run("bbxp explain odd.json odd.csv --id name --format csv").out,
              HasSubstr("\n0,'@SUM(A1)\\u001b[1m,"));
}

}  // namespace
}  // namespace bbxp::test
