#include "table/reading.hpp"

namespace bbxp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Model named() { return model_of({{"age"}, {"income"}, {"debt"}}); }
Model nameless() { return model_of({{}, {}, {}}); }

Lines names_from(const std::string& text) {
  std::istringstream stream(text);
  const RowReader reader(stream, "t.csv", nameless());
  Lines names;
  for (const Feature& feature : reader.model().features()) names.push_back(feature.name);
  return names;
}

TEST(ByName, EachFeatureNeedsOneColumn) {
  EXPECT_THAT(read("Age,age,income,debt\n1,2,3,4\n", named()).rows, ElementsAre("2 3 4"));
  EXPECT_THAT(reading("Age,AGE,income,debt\n", named()),
              fails_with("line 1: columns 1 and 2 both match \"age\""));
  EXPECT_THAT(reading("age,x\n", model_of({{"Age"}, {"AGE"}})), fails_with("matches both"));
  EXPECT_THAT(
      reading("Title\nage;id;incme;debt\n1;2;3;4\n", named()),
      fails_with("line 2: no column matches the feature \"income\". The nearest is \"incme\""));
  EXPECT_THAT(reading("age income debt\n1 2 3\n", named()), fails_with("Separate the columns"));
  EXPECT_THAT(reading("1,2,3\n4,5,6\n", named()), fails_with("add `no_header`"));
}

TEST(ByName, CarriesColumns) {
  const std::string text = "Id,age,income,debt\n k7 ,1,2,3\n";
  EXPECT_THAT(read(text, named(), {.carry = {"id", "3"}}).rows, ElementsAre("1 2 3 #k7 #2"));
  EXPECT_THAT(reading(text, named(), {.carry = {"idx"}}), fails_with("The nearest is \"Id\""));
}

TEST(Nameless, TakesTheHeadersNames) {
  EXPECT_THAT(names_from("Title,,\n,a,b,c\n"), ElementsAre("a", "b", "c"));
  EXPECT_THAT(names_from("a,a,c\n"), ElementsAre("f0", "f1", "f2"));
  EXPECT_THAT(read("Unnamed: 0,a,b,c,\n0,1,2,3,\n", nameless()).rows, ElementsAre("1 2 3"));
  EXPECT_THAT(read("F1,F2,F3\n1,2,3\n", nameless()).rows, ElementsAre("1 2 3"));
  EXPECT_THAT(read("0,1,2\n4,5,6\n", nameless()).rows, ElementsAre("4 5 6"));
  EXPECT_THAT(read("k,a,b,c\n9,1,2,3\n", nameless(), {.carry = {"k"}}).rows,
              ElementsAre("1 2 3 #9"));
}

TEST(Nameless, NumberedNamesMatchInAnyOrder) {
  EXPECT_THAT(read("f2,y,Column_0,f1\n3,9,1,2\n", nameless()).rows, ElementsAre("1 2 3"));
  EXPECT_THAT(reading("f0,f2,y\n1,2,3\n", nameless()), fails_with("the feature \"f1\""));
}

TEST(Nameless, SaysWhenItTrustsTheOrder) {
  EXPECT_THAT(read("a,b,c\n", nameless()).notices, ElementsAre(HasSubstr("matched by position")));
  EXPECT_THAT(read("f0,f1,f2\n", nameless()).notices, testing::IsEmpty());
}

TEST(Nameless, NeedsTheRightNumberOfColumns) {
  EXPECT_THAT(reading("a,b\n1,2\n", nameless()), fails_with("the table has 2 columns"));
  EXPECT_THAT(reading("a,b,c,y\n1,2,3,4\n", nameless()), fails_with("add `by_position`"));
}

TEST(ByPosition, DataIsNeverTakenForAHeader) {
  for (const char* text : {"5,6,7\n8,9,1\n", "5,NA,\n8,9,1\n", "1,5;2,5;3\n"}) {
    EXPECT_THAT(reading(text, nameless()), fails_with("add `no_header`")) << text;
    EXPECT_THAT(reading(text, named(), {.by_position = true}), fails_with("add `no_header`"));
  }
  EXPECT_THAT(reading("0,1\n1,0\n", model_of({{}, {}})), fails_with("a header or data"));
}

TEST(ByPosition, AHeaderIsNeverTakenForData) {
  const Model lenient = model_of({categorical("c", {"red"}, Feature::Unseen::missing)});
  EXPECT_THAT(read("c\nred\n", lenient, {.no_header = true}).rows,
              ElementsAre(HasSubstr("leave out `no_header`"), "0"));
}

TEST(ByPosition, IgnoresTrailingColumnsWithANotice) {
  const Reading result = read("1,5;2;3;y\n7;8;9;n\n", named(), {.no_header = true});
  EXPECT_THAT(result.rows, ElementsAre("1.5 2 3", "7 8 9"));
  EXPECT_THAT(result.notices, ElementsAre(HasSubstr("column 1 to column 3 are read")));
  EXPECT_THAT(read("debt,b,c\n1,2,3\n", named(), {.by_position = true}).notices,
              ElementsAre(HasSubstr("\"debt\" is read by its position, as the feature \"age\"")));
}

TEST(ByPosition, AnUnnamedColumnBetweenOthersCounts) {
  EXPECT_THAT(read("a,,c,y\n5,6,7,8\n", nameless(), {.by_position = true}).rows,
              ElementsAre("5 6 7"));
  EXPECT_THAT(read("a,b\n5,6\n", model_of({})).rows, ElementsAre(""));
}

TEST(ByPosition, ALeadingIndexShiftsNothing) {
  const std::string counted = "0,5,6,7\n1,8,9,9\n";
  EXPECT_THAT(reading(counted, named(), {.no_header = true}), fails_with("add `id=1`"));
  EXPECT_THAT(read(counted, named(), {.no_header = true, .carry = {"1"}}).rows,
              ElementsAre("5 6 7 #0", "8 9 9 #1"));
  EXPECT_THAT(reading("ID,a,b,c\n17,5,6,7\n", named(), {.by_position = true}),
              fails_with("looks like an index"));
  EXPECT_THAT(read("0,5,6\n1,8,9\n", named(), {.no_header = true}).rows,
              ElementsAre("0 5 6", "1 8 9"));
}

}  // namespace
}  // namespace bbxp::test
