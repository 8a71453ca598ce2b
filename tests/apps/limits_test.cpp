// What is left when time, threads or the disk run out. How late a command ends is a benchmark.

#include "shell.hpp"

namespace bbxp::test {
namespace {

using Limits = Shell;

TEST_F(Limits, ThreadsThatCannotStartAreDoneWithout) {
  const std::string command = "bbxp explain" + diabetes + "--tolerance 25 --format csv";
  const std::string terms = " | cut -d, -f1-5";
  EXPECT_EQ(output("ulimit -v 1000000; " + command + " --threads 1024" + terms),
            output(command + terms));
}

TEST_F(Limits, AFailedWriteLeavesTheOldFileAndNoDraft) {
  const std::string command =
      "trap '' XFSZ; ulimit -f 1; bbxp explain" + diabetes + "--tolerance 25 ";
  for (const std::string flag : {"--html out", "--certificate out"}) {
    write("out", "old");
    const Outcome outcome = run(command + flag + " > /dev/null");
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_EQ(read("out"), "old");
    EXPECT_THAT(output("ls"), Not(HasSubstr(".part")));
  }
}

TEST_F(Limits, ATradeoffEndsItsListOfStepsEarly) {
  write_hard_model();
  const Json found = result("bbxp tradeoff hard.json hard.csv --no-header --work-limit 1");
  EXPECT_EQ(found.at("stop"), "work");
  EXPECT_LT(found.at("steps").size(), 120);
}

}  // namespace
}  // namespace bbxp::test
