#include <sstream>

#include "bbxp/fit.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

class Reading : public testing::Test {
 protected:
  using Kind = Feature::Kind;
  using Task = DatasetOptions::Task;

  Dataset read(const std::string& text, DatasetOptions options = {}) {
    if (options.target.empty()) options.target = "y";
    notices.clear();
    options.notice = [this](const std::string& notice) { notices += notice + '\n'; };
    std::istringstream stream(text);
    return read_dataset(stream, "t.csv", options);
  }

  template <class Line>
  static std::string lines(int count, const Line& line) {
    std::string text;
    for (int row = 0; row < count; ++row) text += line(std::to_string(row)) + '\n';
    return text;
  }

  std::string notices;
};

TEST_F(Reading, InfersTheKindOfEachColumn) {
  const Dataset data =
      read("n,y,word,flag,bit\n1.5,2.5,None,TRUE,0\nNone,3,b,false,1\n-inf,,?,None,1\n");
  ASSERT_EQ(data.columns.size(), 4);
  EXPECT_THAT(data.columns[0].values, ElementsAre(1.5, IsNan(), -HUGE_VAL));
  EXPECT_THAT(data.columns[1].feature.labels, ElementsAre("None", "b"));
  EXPECT_THAT(data.columns[1].values, ElementsAre(0, 1, IsNan()));
  EXPECT_EQ(data.columns[2].feature.kind, Kind::boolean);
  EXPECT_THAT(data.columns[2].values, ElementsAre(1, 0, IsNan()));
  EXPECT_EQ(data.columns[3].feature.kind, Kind::numerical);
  EXPECT_THAT(data.target.values, ElementsAre(2.5, 3, IsNan()));
  EXPECT_EQ(notices, "");
}

TEST_F(Reading, ZerosAndOnesAreBooleanIfBothAreCommon) {
  const std::string table = "flag,rare,count,y\n,0,2,1.5\n" + lines(20, [](const std::string& row) {
                              const std::string bit = row.size() == 1 ? "0," : "1,";
                              return bit + (row == "3" ? "1," : "0,") + bit + "2.5";
                            });
  const Dataset data = read(table);
  EXPECT_EQ(data.columns[0].feature.kind, Kind::boolean);
  EXPECT_EQ(data.columns[1].feature.kind, Kind::numerical);
  EXPECT_EQ(data.columns[2].feature.kind, Kind::numerical);
  EXPECT_EQ(read(table, {.numerical = {"flag"}}).columns[0].feature.kind, Kind::numerical);
}

TEST_F(Reading, InfersTheTaskOrTakesIt) {
  const auto target = [&](const std::string& a, const std::string& b, Task task = {}) {
    return read("x,y\n1," + a + "\n2," + b + "\n", {.task = task}).target.feature;
  };
  EXPECT_THAT(target("yes", "no").labels, ElementsAre("no", "yes"));
  EXPECT_THAT(target("1.0", "0").labels, ElementsAre("0", "1"));
  EXPECT_EQ(target("true", "false").kind, Kind::boolean);
  EXPECT_EQ(target("100", "250").kind, Kind::numerical);
  EXPECT_EQ(target("1", "0", Task::regression).kind, Kind::numerical);
  EXPECT_THAT(target("10", "9", Task::classification).labels, ElementsAre("9", "10"));
  read("x,y\n" + lines(9, [](auto row) { return "1," + std::to_string(row[0] % 3); }));
  EXPECT_THAT(notices, HasSubstr("only 3 different whole numbers"));
}

TEST_F(Reading, TakesOverridesByNameOrNumber) {
  const Dataset data =
      read("Zip Code,size,bit,note,n,y\n007,10,1,a,true,5\n7,9.0,false,3,-9,6\n7,9,0,,2,7\n",
           {.ignore = {"4"},
            .numerical = {"n"},
            .categorical = {"zip_code", "size"},
            .boolean = {"bit"},
            .missing = -9});
  ASSERT_EQ(data.columns.size(), 4);
  EXPECT_THAT(data.columns[0].feature.labels, ElementsAre("007", "7"));
  EXPECT_THAT(data.columns[1].feature.labels, ElementsAre("9", "10"));
  EXPECT_THAT(data.columns[1].values, ElementsAre(1, 0, 0));
  EXPECT_EQ(data.columns[2].feature.kind, Kind::boolean);
  EXPECT_THAT(data.columns[3].values, ElementsAre(1, IsNan(), 2));
}

TEST_F(Reading, TablesAsSpreadsheetsSaveThemAreTheSame) {
  for (const char* text :
       {"a,b,y\n1.250,x,2.5\n3,z,4\n", "\ufeffa;b;y\r\n1,250;x;2,5\r\n3;z;4\r\n",
        "Sales, by year,\n\n\"a\", b ,Y\n1.25, x ,2.5\n\n3,\"z\",4",
        ",a,b,y\n0,1.25,x,2.5\n1,3,z,4\n", "a\tb\ty\t\n1.25\tx\t2.5\t\n3\tz\t4\t\n"}) {
    const Dataset data = read(text);
    ASSERT_EQ(data.columns.size(), 2) << text;
    EXPECT_THAT(data.columns[0].values, ElementsAre(1.25, 3));
    EXPECT_THAT(data.columns[1].feature.labels, ElementsAre("x", "z"));
    EXPECT_THAT(data.target.values, ElementsAre(2.5, 4));
  }
  EXPECT_THAT(read("5,a\n6,b\n", {.target = "2", .no_header = true}).columns.at(0).values,
              ElementsAre(5, 6));
  EXPECT_THAT(read("0,1,2\n5,6,7\n", {.target = "2"}).target.values, ElementsAre(7));
}

TEST_F(Reading, BadInputGetsItsPlaceAndCause) {
  const std::string sparse = "a,y\n" + lines(1'200, [](auto row) { return ',' + row; });
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "t.csv: the table is empty"},
      {"a,y\n", "line 1: the table has a header and no rows"},
      {"a,y\n,\n", "no rows"},
      {"size,yy\n1,2\n", "line 1: there is no column \"y\". The nearest is \"yy\""},
      {"a,y\n1,\n", "column \"y\" has no value in any row"},
      {"y\n1\n", "only one column"},
      {"3,b,7\n1,c,2\n", "looks like data, not like a header"},
      {"a,a,y\n1,2,3\n", "columns 1 and 2 both match \"a\""},
      {"a,y\n1,2\n3\n", "line 3: the row has 1 cell"},
      {"a,y\n1,2\nfive,3\n6,4\n", "line 3, column \"a\": \"five\" is text in a column of numbers"},
      {"a,y\nn.a.,2\n5,3\n6,4\n", "line 2, column \"a\": \"n.a.\" is text"},
      {sparse + "-,1\n2,1\n3,1\n", "line 1202, column \"a\": \"-\" is text"},
      {sparse + "2,1\n-,1\n", "line 1203, column \"a\": \"-\" is text"},
      {"a,y\n1,2\n2,x\n3,4\n", "add `task=classification`"},
      {"a,y\n$5,2\n$6,3\n", "line 2, column \"a\": \"$5\" is not a plain number"},
      {"a,y\n\"1,234.5\",2\n", "\"1,234.5\" is not a plain number"},
      {"a,y\n\"1,234\",2\n", "may separate thousands or decimals"},
      {"a,y\n1,inf\n", "line 2, column \"y\": the target is infinite"},
  };
  for (const auto& entry : cases) EXPECT_THAT([&] { read(entry.first); }, fails_with(entry.second));
  EXPECT_THAT([&] { read("a,y\n2,1\n", {.boolean = {"a"}}); }, fails_with("\"2\" is none of 0, 1"));
  EXPECT_THAT([&] { read("a,y\n2,1\n", {.ignore = {"y"}}); },
              fails_with("`target` and `ignore` both"));
  EXPECT_THAT([&] { read("1,5\n2,1\n", {.target = "1"}); }, fails_with("add `no_header`"));
}

TEST_F(Reading, DoubtfulColumnsGetANotice) {
  read("row,name,day,plain,y\n" + lines(60, [](const std::string& row) {
         return row + ",p" + row + ",May " + std::to_string(std::stoi(row) / 2) + ',' + row +
                ".5,0.5";
       }));
  EXPECT_THAT(notices, HasSubstr("column \"row\" looks like an identifier"));
  EXPECT_THAT(notices, HasSubstr("column \"name\" looks like an identifier"));
  EXPECT_THAT(notices, HasSubstr("column \"day\" is read as 30 categories"));
  EXPECT_THAT(notices, testing::Not(HasSubstr("plain\"")));
  read("customer_id,land,blank,y\n907,NA,,1.5\n15,EU,,2\n33,7,,2\n4,EU,,2\n");
  EXPECT_THAT(notices, HasSubstr("column \"customer_id\" looks like an identifier"));
  EXPECT_THAT(notices, HasSubstr("line 2, column \"land\": \"NA\" is read as missing"));
  EXPECT_THAT(notices, HasSubstr("line 4, column \"land\": \"7\" is read as a label"));
  EXPECT_THAT(notices, HasSubstr("column \"blank\" has no value"));
  read("a,y\nred,>50K\nRed,>50K.\n");
  EXPECT_THAT(notices, HasSubstr(R"(column "a" has the labels "Red" and "red")"));
  EXPECT_THAT(notices, HasSubstr(R"(column "y" has the labels ">50K" and ">50K.")"));
  read("a;y\n1.234;5\n");
  EXPECT_THAT(notices, HasSubstr("If the point separates thousands"));
  read("1,5\n2,1\n", {.target = "1", .no_header = true});
  EXPECT_THAT(notices, HasSubstr("f0 is column 2"));
  EXPECT_THAT(notices, HasSubstr("add `id=1` when"));
  read("1,5,6,7\n", {.target = "2", .ignore = {"3"}, .no_header = true});
  EXPECT_THAT(notices, HasSubstr("or put them last"));
  read("1,5,6\n", {.target = "3", .no_header = true});
  EXPECT_THAT(notices, testing::Not(HasSubstr("by position")));
}

TEST_F(Reading, TablesAsPublishedMatchTheirCleanCopies) {
  SKIP_WITHOUT_SHARED_DIR();
  const auto expect_same = [](const char* raw, const char* clean, const DatasetOptions& options,
                              const char* target) {
    const Dataset found = read_dataset(shared_dir / "data/raw" / raw, options);
    const Dataset wanted = read_dataset(shared_dir / "data" / clean, {.target = target});
    ASSERT_EQ(found.columns.size(), wanted.columns.size());
    EXPECT_TRUE(found.target.values == wanted.target.values) << raw;
    for (std::size_t index = 0; index < found.columns.size(); ++index) {
      EXPECT_EQ(found.columns[index].feature.labels, wanted.columns[index].feature.labels);
      EXPECT_TRUE(std::ranges::equal(
          found.columns[index].values, wanted.columns[index].values,
          [](double a, double b) { return std::isnan(a) ? std::isnan(b) : a == b; }));
    }
  };
  expect_same("winequality-white.csv", "wine-white.csv", {.target = "quality"}, "quality");
  expect_same("houses-train.csv", "houses.csv", {.target = "SalePrice", .ignore = {"Id"}},
              "SalePrice");
  expect_same("adult-train.csv", "adult.csv", {.target = "15", .no_header = true}, "income");
}

}  // namespace
}  // namespace bbxp::test
