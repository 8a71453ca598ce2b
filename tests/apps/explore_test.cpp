// The dialogue, from a pipe and at a keyboard.

#include <csignal>
#include <utility>

#include "terminal.hpp"

namespace bbxp::test {
namespace {

const std::string explore_loan = "bbxp explore" + loan + "--interval 2000,2250 --order input";

class Explore : public Shell {
 protected:
  /// The answer to each command, after the first position.
  std::vector<Json> answers(const std::string& commands,
                            const std::string& command = explore_loan) {
    write("commands", commands);
    return objects_in(output(command + " --format json <commands"));
  }

  static std::pair<double, double> ends(const Json& answer) {
    return {answer.at("min"), answer.at("max")};
  }
};

TEST_F(Explore, DropsRestoresAndUndoes) {
  const auto steps = answers("drop income\nrestore income\nundo\nundo\nrestore married\n");
  ASSERT_EQ(steps.size(), 6);
  EXPECT_EQ(steps[0].at("term"),
            result("bbxp explain" + loan + "--interval 2000,2250 --order input").at("term"));
  EXPECT_EQ(steps[0].at("minimal"), true);
  EXPECT_EQ(steps[0].at("holds"), true);
  const Json range = result("bbxp range examples/loan.json --where 'status not in {unemployed}'");
  EXPECT_EQ(ends(steps[1]),
            std::pair(range["min"]["value"].get<double>(), range["max"]["value"].get<double>()));
  EXPECT_EQ(steps[1].at("holds"), false);
  EXPECT_FALSE(steps[1].contains("minimal"));
  EXPECT_EQ(steps[2].at("term"), steps[0].at("term"));
  EXPECT_EQ(steps[3].at("term"), steps[1].at("term"));
  EXPECT_EQ(steps[4].at("term"), steps[0].at("term"));
  EXPECT_EQ(steps[5].at("term").back().at("feature"), "married");
}

TEST_F(Explore, WidensNarrowsAndSets) {
  const auto steps = answers(
      "widen income down\nnarrow income up\nWiden Income Up 9\nnarrow income <= 2500\n"
      "widen status = unemployed\nset income > 3000 and status = employed\n");
  ASSERT_EQ(steps.size(), 7);
  const auto income = [&](std::size_t step) { return steps[step].at("term").at(0); };
  EXPECT_EQ(income(1).at("gt"), 1000);
  EXPECT_EQ(income(1).at("le"), 3000);
  EXPECT_EQ(income(2), income(0));
  EXPECT_EQ(income(3).at("gt"), 2000);
  EXPECT_FALSE(income(3).contains("le"));
  EXPECT_EQ(income(4).at("le"), 2500);
  EXPECT_EQ(steps[5].at("term").size(), 1);
  EXPECT_EQ(steps[6].at("max"), 2500);
  EXPECT_EQ(steps[6].at("term").at(1).at("in"), Json::array({"employed"}));
}

TEST_F(Explore, ChangesTheTargetWithoutSearchingAgain) {
  const auto steps = answers("at-most 2050\nwitness\nat-least 1500\nexplain\ntolerance 10%\n");
  ASSERT_EQ(steps.size(), 6);
  EXPECT_EQ(steps[1].at("holds"), false);
  EXPECT_EQ(steps[1].at("calls"), 0);
  EXPECT_EQ(ends(steps[1]), ends(steps[0]));
  EXPECT_EQ(steps[1].at("witness"), steps[1].at("max_witness"));
  EXPECT_EQ(steps[2].at("witness"),
            Json::parse(R"({"income": 2200, "status": "self-employed", "married": 0})"));
  EXPECT_EQ(steps[3].at("holds"), true);
  EXPECT_EQ(steps[4].at("term"),
            result("bbxp explain" + loan + "--at-least 1500 --order input").at("term"));
  EXPECT_EQ(steps[5].at("interval"), Json::array({1800, 2200}));
}

TEST_F(Explore, TheCheapestDropIsWhatDroppingGives) {
  const std::string command = "bbxp explore" + diabetes + "--row 0";
  const Json ranked = answers("cheapest\n", command).at(1);
  const Json& drops = ranked.at("drops");
  const Json& target = ranked.at("interval");
  ASSERT_GT(drops.size(), 2);
  double last = 0;
  for (const Json& drop : drops) {
    const auto [lo, hi] = ends(drop);
    const double excess =
        std::max(target[0].get<double>() - lo, 0.0) + std::max(hi - target[1].get<double>(), 0.0);
    EXPECT_LE(std::exchange(last, excess), excess);
  }
  const std::string name = drops[0].at("feature");
  EXPECT_EQ(ends(answers("drop " + name, command).at(1)), ends(drops[0]));
}

TEST_F(Explore, AsksAboutAClass) {
  const std::string files =
      " conformance/xgb_softprob/model.json conformance/xgb_softprob/rows.csv";
  const Json first = answers("", "bbxp explore" + files + " --row 0").at(0);
  EXPECT_EQ(first.at("holds"), true);
  EXPECT_EQ(first.at("min"), nullptr);
  const std::string name = first.at("term").at(0).at("feature");
  const Json dropped = answers("drop " + name, "bbxp explore" + files + " --row 0").at(1);
  EXPECT_EQ(dropped.at("holds"), false);
  EXPECT_TRUE(dropped.at("witness").is_object());
}

TEST_F(Explore, ALimitLeavesBoundsAndAProvenExplanation) {
  write_hard_model();
  const std::string command =
      "bbxp explore hard.json hard.csv --no-header --at-most 25000 --work-limit 2 --threads 1";
  EXPECT_THAT(output(command), HasSubstr("25000: yes.\nThe explanation was cut short"));

  const Json first = answers("", command + " --keep f0").at(0);
  EXPECT_EQ(first.at("exact"), false);
  const std::string under_the_bound = std::to_string(first.at("max").get<double>() - 1);
  const Json again =
      answers("at-most " + under_the_bound + "\nrange", command + " --keep f0").at(2);
  EXPECT_EQ(again.at("holds"), nullptr);
  EXPECT_EQ(again.at("stop"), "work");
}

TEST_F(Explore, SavesInEachFormatButNeverOverAnInput) {
  write("commands", "drop status\nsave a.json\nsave 'b c.CSV'\nsave ~/d.txt\n");
  EXPECT_THAT(output("HOME=$PWD " + explore_loan + " <commands"), HasSubstr("Saved in a.json."));
  EXPECT_EQ(Json::parse(read("a.json")).at("term").size(), 1);
  EXPECT_THAT(lines_of(read("b c.CSV")).at(1), HasSubstr(",2000 < income <= 3000,"));
  EXPECT_THAT(read("d.txt"), HasSubstr("2000 < income <= 3000"));

  const std::string model = read("examples/loan.json");
  const Outcome outcome = run(explore_loan + " --do 'save ./examples/loan.json'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("save would replace another file"));
  EXPECT_EQ(read("examples/loan.json"), model);
}

TEST_F(Explore, ABadLineIsNamedAndChangesNothing) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"dorp income", "\"drop\""},
           {"drop", "needs FEATURE"},
           {"drop incme", "\"income\""},
           {"undo", "nothing to undo"},
           {"undo 2", "did not expect"},
           {"widen status", "no bounds"},
           {"widen income up 1.5", "1.5"},
           {"narrow income < 5", "no row"},
           {"interval 3,1", "lower"},
           {"class a", "classifier"},
           {"save -", "name of a file"},
           {"save no/such.txt", "a folder that does not exist"}}) {
    write("commands", "# a comment\n" + line + "\nshow\n");
    const Outcome outcome = run(explore_loan + " --format json <commands");
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("line 2: "), HasSubstr(message)));
    const auto steps = objects_in(outcome.out);
    EXPECT_EQ(steps.at(1), steps.at(0)) << line;
  }
}

TEST_F(Explore, ReadsCommandsAsWindowsSavesThemOrSaysWhyNot) {
  const auto printed = [&](const std::string& commands) {
    write("commands", commands);
    return run(explore_loan + " <commands");
  };
  EXPECT_EQ(printed("\xEF\xBB\xBF"
                    "drop income\r\n\r\nundo")
                .out,
            printed("drop income\nundo\nquit\nshow\n").out);
  EXPECT_THAT(printed(std::string("\xFF\xFEs\0h\0", 6)).err, HasSubstr("not UTF-8"));
  EXPECT_THAT(printed("show\rshow\r").err, HasSubstr("carriage return"));
  EXPECT_THAT(printed(std::string(1 << 21, 'x')).err, HasSubstr("line 1: it passes the limit"));
}

TEST_F(Explore, NeedsOneRowAndAWayToHearCommands) {
  EXPECT_THAT(refusal("bbxp explore" + diabetes), HasSubstr("--row"));
  EXPECT_THAT(refusal("bbxp explore examples/loan.json - <examples/loan.csv"), HasSubstr("--do"));
}

class Keyboard : public PseudoTerminal {
 protected:
  ~Keyboard() override {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    static_cast<void>(wait_for(process_));
  }

  void begin(const std::string& command) { process_ = start_at_keyboard(command); }

  /// Waits for the text, and forgets all that was shown up to its end.
  bool sees(const std::string& text) {
    while (shown.find(text) == std::string::npos) {
      if (!watch(20'000)) return false;
    }
    shown.erase(0, shown.find(text) + text.size());
    return true;
  }

  bool sees_prompt() {
    if (!sees("\n> ")) return false;
    for (int tries = 0; tries < 2000 && !is_raw(); ++tries) watch(10);
    return is_raw();
  }

  /// Types at the next prompt, and waits for the text.
  testing::AssertionResult gives(std::string_view keys, const std::string& text) {
    if (sees_prompt()) {
      type(keys);
      if (sees(text)) return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the terminal shows: " << shown;
  }

  /// Libedit misses a signal that comes between two reads.
  void wait_until_it_reads() {
    const std::string state = "/proc/" + std::to_string(process_) + "/stat";
    for (int tries = 0; tries < 2000 && read(state).find(") S ") == std::string::npos; ++tries)
      watch(10);
  }

  int status_after(std::string_view keys) {
    if (!gives(keys, "\n")) return -1;
    return wait_for(std::exchange(process_, 0)).status;
  }

 private:
  pid_t process_ = 0;
};

TEST_F(Keyboard, TabCompletesCommandsNamesAndLabels) {
  begin(explore_loan);
  ASSERT_TRUE(gives("dr\tinc\t\r", "- 2000 < income <= 3000"));
  ASSERT_TRUE(gives("set st\t = un\t\r", "+ status = unemployed"));
  ASSERT_TRUE(gives("wi\t", "witness"));
  type("t\t\r");
  ASSERT_TRUE(sees("A witness meets the conditions"));
  EXPECT_EQ(status_after("quit\r"), 0);
  EXPECT_FALSE(is_raw());
}

TEST_F(Keyboard, NamesAreUtf8WhateverTheLocale) {
  ASSERT_EQ(run("sed -i s/income/größe/ examples/loan.json examples/loan.csv").status, 0);
  begin(explore_loan);
  ASSERT_TRUE(gives("drop grö\t\r", "- 2000 < größe <= 3000"));
  EXPECT_EQ(status_after("quit\r"), 0);
}

TEST_F(Keyboard, HistoryIsRecalledSearchedAndEdited) {
  begin(explore_loan);
  ASSERT_TRUE(gives("at-most 2100\r", "Always at most 2100: no."));
  ASSERT_TRUE(gives("at-least 7\r", "Always at least 7: yes."));
  ASSERT_TRUE(gives("\033[A\033[A\177\177\177300\r", "Always at most 2300: yes."));
  ASSERT_TRUE(gives("\022least\r", "Always at least 7: yes."));
  ASSERT_TRUE(gives("nonsense\r", "is not a command"));
  EXPECT_EQ(status_after("\004"), 0);
  EXPECT_FALSE(is_raw());
}

TEST_F(Keyboard, CtrlCAbandonsTheLine) {
  begin(explore_loan);
  ASSERT_TRUE(gives("drop inc", "drop inc"));
  wait_until_it_reads();
  type("\003");
  ASSERT_TRUE(gives("undo\r", "nothing to undo"));
  EXPECT_EQ(status_after("\004"), 0);
}

TEST_F(Keyboard, ASlowStepGivesBoundsFirstAndCtrlCEndsOnlyThatStep) {
  write_hard_model();
  begin("bbxp explore hard.json hard.csv --no-header --keep f0 --at-most 1e6 --threads 1");
  ASSERT_TRUE(sees("at the widest; still working"));
  type("\003");
  ASSERT_TRUE(sees("this may not be tight"));
  ASSERT_TRUE(gives("drop f0\r", "at the widest; still working"));
  type("\003");
  ASSERT_TRUE(sees("Always at most 1000000: yes."));
  EXPECT_EQ(status_after("quit\r"), 0);
}

}  // namespace
}  // namespace bbxp::test
