#include <filesystem>
#include <limits>

#include "support/files.hpp"
#include "text/files.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

namespace fs = std::filesystem;
using test::fails_with;
using testing::ElementsAre;

TEST(Error, ReadsAsFilePlaceCauseAndRemedy) {
  EXPECT_STREQ(Error(Problem{"a.csv", "line 2", "too long", "Cut it."}).what(),
               "a.csv: line 2: too long. Cut it.");
  EXPECT_STREQ(Error("too long").what(), "too long");
}

TEST(Numbers, AreReadWholeAndCorrectlyRounded) {
  EXPECT_EQ(parse_number("+1e3"), 1000);
  EXPECT_EQ(parse_number(".5"), 0.5);
  EXPECT_EQ(parse_number("9007199254740993.0000000000000001"), 9007199254740994.0);
  EXPECT_EQ(parse_number("-inf"), -std::numeric_limits<double>::infinity());
  for (const auto* text : {"", "+", "+-1", "1,5", "1 ", "0x10", "1e", "nan"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
}

TEST(Numbers, AreWrittenInTheFewestDigits) {
  EXPECT_EQ(shortest(2000.0), "2000");
  EXPECT_EQ(shortest(0.1F), "0.1");
  EXPECT_EQ(shortest(double{0.1F}), "0.10000000149011612");
}

TEST(Names, MatchExactlyBeforeTheyMatchFolded) {
  const std::vector<std::string> names{"Net Income", "net_income", "Größe", "\u00e9"};
  const NameIndex index(names);
  const auto find = [&](std::string_view name) {
    return std::vector(index.find(name).begin(), index.find(name).end());
  };
  EXPECT_THAT(find("net_income"), ElementsAre(1));
  EXPECT_THAT(find("NET INCOME"), ElementsAre(0, 1));
  EXPECT_THAT(find("GRÖSSE"), ElementsAre(2));
  EXPECT_THAT(find("e\u0301"), ElementsAre(3));
  EXPECT_THAT(find("\xff"), ElementsAre());
}

TEST(Names, TheNearestIsSuggested) {
  const std::vector<std::string> names{"age", "income", "married"};
  EXPECT_EQ(suggest_nearest("Incme", names), R"(The nearest is "income".)");
  EXPECT_EQ(suggest_nearest("age", {}), "");
}

TEST(Quoting, KeepsControlCharactersFromATerminal) {
  EXPECT_EQ(printable("\x1b[2J\u202e\"é\xff"), "\\u001b[2J\\u202e\"é\uFFFD");
  EXPECT_EQ(quote("a\"\\\n"), R"("a\"\\\u000a")");
  EXPECT_EQ(cite(std::string(1000, 'a')).size(), 85);
  EXPECT_TRUE(is_utf8("日本"));
  EXPECT_FALSE(is_utf8("caf\xe9"));
}

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  static void write(const fs::path& path, const std::string& text) {
    replace_file(path, [&](std::ostream& stream) { stream << text; });
  }

  const fs::path folder =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  const fs::path file = folder / "file";
};

TEST_F(Files, SayWhyTheyCannotBeUsed) {
  EXPECT_THAT([&] { read_file(file, 10); }, fails_with("Check the path"));
  EXPECT_THAT([&] { read_file(folder, 10); }, fails_with("folder"));
  EXPECT_THAT([&] { write(folder / "no/file", ""); }, fails_with("cannot write"));
  write(file, "a\r\nb");
  EXPECT_EQ(read_file(file, 4), "a\r\nb");
  EXPECT_THAT([&] { read_file(file, 3); }, fails_with("limit"));
}

TEST_F(Files, AreReplacedOnlyWhenWhole) {
  write(file, "old");
  const auto fail_midway = [](std::ostream& stream) {
    stream << "new" << std::flush;
    throw Error("stopped");
  };
  EXPECT_THAT([&] { replace_file(file, fail_midway); }, fails_with("stopped"));
  EXPECT_EQ(read_file(file, 10), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, AreReplacedThroughALink) {
  write(file, "old");
  fs::create_symlink(file, folder / "link");
  write(folder / "link", "new");
  EXPECT_EQ(read_file(file, 10), "new");
}

TEST(Names, LoseOnlyTheApostropheThatGuardsAFormula) {
  EXPECT_EQ(unguarded("'+"), "+");
  EXPECT_EQ(unguarded("' =x"), " =x");
  for (const std::string_view text : {"'", "'s-Hertogenbosch", "+"})
    EXPECT_EQ(unguarded(text), text);
}

TEST(Quoting, TakesJsonStringsAndNothingElse) {
  std::string_view text = R"("a\"\\\/\t\u00e9\ud83d\ude00é" rest)";
  EXPECT_EQ(take_quoted(text), "a\"\\/\té😀é");
  EXPECT_EQ(text, " rest");
  for (std::string_view bad :
       {R"("open)", R"("\)", R"("\x")", R"("\u12")", R"("\u12g4")", R"("\ud83d")", R"("\ude00")",
        R"("\ud83d\u0041")", "\"a\nb\"", "\"\xff\""}) {
    EXPECT_EQ(take_quoted(bad), std::nullopt) << bad;
  }
}

}  // namespace
}  // namespace bbxp
