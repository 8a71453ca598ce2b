#include "table/reading.hpp"
#include "table/table.hpp"

namespace bbxp::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Model two() { return model_of({{"net income"}, {"age"}}); }

TEST(Records, EveryWayOfSavingGivesTheSameRows) {
  for (const char* text : {
           "net income,age\n1.5,2\n3,4\n",
           "net income,age\n1.5,2\n3,4",
           "net income;age\n1,5;2\n3;4\n",
           "net income\tage\n1.5\t2\n3\t4\n",
           "net income|age\n1.5|2\n3|4\n",
           "\ufeff\"net income\";\"age\"\r\n\"1.5\";\"2\"\r\n3;4\r\n",
           "net income,age\r1.5,2\r3,4\r",
           "\ufeffsep=:\r\nnet income:age\r\n1.5:2\r\n3:4\r\n\x1a",
           "\n net income , age\n\n 1.5 ,\t2\u00a0\n  \n \"3\" , \"4\" \n\n",
           "Loans, by year; final\n,,\nAGE,note,Net_Income\n2,,1.5\n4,,3\n",
           "age,note,net income\n2,\"a,\r\n\"\"b\"\"\",1.5\n4,5\" pipe,3\n",
           ",net income,age,target\n0,1.5,2,9\n1,3,4,9\n",
           "\"A title with an open quote\nnet income,age\n1.5,2\n3,4\n",
       }) {
    EXPECT_THAT(read(text, two()).rows, ElementsAre("1.5 2", "3 4")) << text;
  }
}

TEST(Records, CountsLinesWhateverEndsThem) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    Lines lines{"net income,age,note", "", "1,2,\"a", "b\""};
    lines.insert(lines.end(), 30'000, "1,2,");
    lines.emplace_back("x,2,");
    std::string text;
    for (const std::string& line : lines) text += line + end;
    const Lines rows = read(text, two()).rows;
    ASSERT_EQ(rows.size(), 30'002);
    EXPECT_THAT(rows.back(), HasSubstr("t.csv: line 30005, column \"net income\": \"x\" is not"));
  }
}

TEST(Records, ABadRowSparesTheOthers) {
  EXPECT_THAT(read("net income,age\n1\n1,2,3\n1,caf\xe9\nnet income,age\n5,6\n", two()).rows,
              ElementsAre(HasSubstr("line 2: the row has 1 cell, and the header has 2"),
                          HasSubstr("line 3: the row has 3 cells"),
                          HasSubstr("line 4, column 2: \"caf\uFFFD\" has bytes that are not UTF-8"),
                          HasSubstr("line 5: the header repeats"), "5 6"));
}

TEST(Records, AnUnclosedQuoteCostsOneRow) {
  const std::string start = "net income,age,note\n1,2,\"open\n3,4,x\n";
  const auto unclosed = HasSubstr("line 2, column 3: a quote is not closed");
  EXPECT_THAT(read(start, two()).rows, ElementsAre(unclosed, "3 4"));
  EXPECT_THAT(read(start + "5,6,\"shut\"\n", two()).rows, ElementsAre(unclosed, "3 4", "5 6"));

  std::string far = start;
  for (std::size_t row = 0; row < limits::record_lines; ++row) far += "3,4,x\n";
  const Lines rows = read(far + "5,6,7\"\n", two()).rows;
  EXPECT_EQ(rows.size(), limits::record_lines + 3);
  EXPECT_THAT(rows[0], unclosed);
}

TEST(Records, StrayQuotesThatPairUpGetANotice) {
  const std::string header = "net income,age,note\n";
  EXPECT_THAT(
      read(header + "1,2,\"\n3,4,x\n5,6,\"", two()).notices,
      ElementsAre(HasSubstr("line 2: a quoted cell runs on over lines that look like rows")));
  EXPECT_THAT(read(header + "1,2,\"Dear Sir,\r\nno\"\n", two()).notices, testing::IsEmpty());
}

TEST(Records, EmptyCellsAreARowAndABlankLineIsNot) {
  const Reading result = read("net income,age\n,\n\n1,2\n , \n", two());
  EXPECT_THAT(result.rows, ElementsAre("_ _", "1 2", "_ _"));
  EXPECT_THAT(result.notices, ElementsAre("t.csv: 2 rows have only empty cells."));
  EXPECT_THAT(read("net income\tage\n\t\n", two()).rows, ElementsAre("_ _"));
  EXPECT_THAT(read("x\n1\n\n\"\"\n2\n", model_of({{"x"}})).rows, ElementsAre("1", "_", "2"));
}

TEST(Records, RefusesWhatIsNoTable) {
  EXPECT_THAT(reading("", two()), fails_with("the table is empty"));
  EXPECT_THAT(reading("sep=;\n\n", two()), fails_with("the table is empty"));
  EXPECT_THAT(reading("\xff\xfen\0e\0"s, two()), fails_with("UTF-16, not UTF-8"));
  EXPECT_THAT(reading("PK\3\4\0\0"s, two()), fails_with("a workbook"));
  EXPECT_THAT(reading("net income,\xe2ge\n1,2\n", two()), fails_with("not UTF-8"));
  EXPECT_THAT(reading("net income,\"age\n1,2\n", two()), fails_with("line 1, column 2: a quote"));
  EXPECT_THAT(reading(std::string(limits::record_bytes + 1, 'x'), two()), fails_with("32 MiB"));
  EXPECT_THAT([] { read_rows("absent.csv", two()); }, fails_with("absent.csv: cannot open"));
}

/// Gives one piece at a time, as a pipe does.
class Drip : public std::streambuf {
 public:
  explicit Drip(Lines pieces) : pieces_(std::move(pieces)) {}
  [[nodiscard]] std::size_t given() const { return given_; }

 private:
  int_type underflow() override {
    if (given_ == pieces_.size()) return traits_type::eof();
    std::string& piece = pieces_[given_++];
    setg(piece.data(), piece.data(), piece.data() + piece.size());
    return traits_type::to_int_type(piece[0]);
  }

  Lines pieces_;
  std::size_t given_ = 0;
};

TEST(Records, HandsOverEachRowAsItArrives) {
  Drip drip({"net income,age\r\n", "1.234,2\r", "\n3,", "4\n", "5,6\n"});
  std::istream stream(&drip);
  RowReader reader(stream, "pipe", two());
  EXPECT_EQ(drip.given(), 1);
  EXPECT_EQ(reader.next()->row, (Row{1.234, 2}));
  EXPECT_EQ(drip.given(), 2);
  const auto second = reader.next();
  EXPECT_EQ(drip.given(), 4);
  EXPECT_EQ(second->row, (Row{3, 4}));
  EXPECT_EQ(second->index, 1);
  EXPECT_EQ(second->line, 3);
}

TEST(Records, ReadsATableWithNoModel) {
  std::istringstream stream("Title;\na;b\n1;\"x;y\"\n");
  Table table(stream, "t.csv", true, [](Cells cells) { return fit_by_shape(cells, 2); });
  EXPECT_THAT(table.head(), ElementsAre("a", "b"));
  RawRecord record;
  ASSERT_TRUE(table.read(record));
  EXPECT_THAT(record.cells, ElementsAre("1", "x;y"));
  EXPECT_FALSE(table.read(record));
}

}  // namespace
}  // namespace bbxp::test
