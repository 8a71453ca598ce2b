// The progress bar and Ctrl-C, with standard error on a pseudo-terminal.

#include "terminal.hpp"

#include <csignal>
#include <regex>

namespace bbxp::test {
namespace {

class Terminal : public PseudoTerminal {
 protected:
  /// Presses Ctrl-C once the bar shows that the work is under way.
  Outcome interrupt(const std::string& command, const std::string& sign) {
    const pid_t process = start_on_terminal(command);
    while (shown.find(sign) == std::string::npos && watch(60'000)) continue;
    EXPECT_THAT(shown, HasSubstr(sign));
    kill(process, SIGINT);
    Outcome outcome = wait_for(process);
    while (watch(50)) continue;
    EXPECT_EQ(outcome.status, 130);
    EXPECT_THAT(shown, testing::EndsWith("\r\033[K"));
    return outcome;
  }
};

TEST_F(Terminal, CtrlCPrintsTheBoundsSoFar) {
  write_hard_model();
  const Json found = Json::parse(interrupt("bbxp range hard.json --format json", "%").out);
  EXPECT_EQ(found.at("stop"), "interrupt");
  EXPECT_EQ(found.at("exact"), false);
  EXPECT_LT(found["max"]["value"], found["max"]["bound"]);
}

TEST_F(Terminal, CtrlCStillCertifiesTheEffectsSoFar) {
  EXPECT_EQ(
      run("bbxp fit examples/diabetes-all.csv --target progression -o fitted.json --rounds 1500")
          .status,
      0);
  const pid_t process = start_on_terminal(
      "bbxp range fitted.json --effects --threads 1 --certificate proof "
      "--format json > effects");
  while (shown.find('%') == std::string::npos && watch(60'000)) continue;
  kill(process, SIGINT);
  // The bar goes on while the proofs are written, and a terminal that is not read would block it.
  while (watch(1000)) continue;
  EXPECT_EQ(wait_for(process).status, 130);
  // Each effect that was printed is verified or, if the moment of grace ran out first, reported
  // absent.
  std::smatch absent;
  const bool lacks_some = std::regex_search(shown, absent, std::regex("lacks (\\d+) claim"));
  EXPECT_EQ(objects_in(output("bbxp verify fitted.json proof --format json")).size(),
            objects_in(output("cat effects")).size() - (lacks_some ? std::stoi(absent[1]) : 0));
}

TEST_F(Terminal, CtrlCPrintsTheExplanationSoFar) {
  write_hard_model();
  const std::string command =
      "bbxp explain hard.json hard.csv --no-header --at-most 25000 --format json";
  const Json found = Json::parse(interrupt(command, "%").out);
  EXPECT_EQ(found.at("stop"), "interrupt");
  EXPECT_EQ(found.at("minimal"), false);
  EXPECT_FALSE(found.at("term").empty());
}

TEST_F(Terminal, CtrlCEndsAWaitForInput) {
  ASSERT_EQ(run("mkfifo pipe").status, 0);
  const int pipe = open((folder / "pipe").c_str(), O_RDWR | O_CLOEXEC);
  const std::string rows = "income,status,married\n2200,employed,1\n";
  ASSERT_EQ(::write(pipe, rows.data(), rows.size()), rows.size());
  EXPECT_EQ(interrupt("bbxp predict examples/loan.json - <pipe", "1 row done").out,
            "row     prediction\n0       2000\n");
  close(pipe);
}

TEST_F(Terminal, NoBarGoesToAFile) {
  write_hard_model();
  const Outcome outcome = run("bbxp range hard.json --time-limit 0.7 --threads 1 --format json");
  EXPECT_EQ(Json::parse(outcome.out).at("stop"), "time");
  EXPECT_EQ(outcome.err, "");
}

}  // namespace
}  // namespace bbxp::test
