#include "table/reading.hpp"

namespace bbxp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Unseen = Feature::Unseen;

Lines numbers(const std::string& rows) {
  return read("a;b\n" + rows, model_of({{"a"}, {"b"}})).rows;
}

TEST(Numbers, Spellings) {
  EXPECT_THAT(numbers("TRUE;false\ninf;-Inf\n+1e3;.5\nNA;NaN\nnull;?\n#N/A;None\n"),
              ElementsAre("1 0", "inf -inf", "1000 0.5", "_ _", "_ _", "_ _"));
  EXPECT_THAT(numbers("1;5%\nlow;1\n"),
              ElementsAre(HasSubstr("line 2, column \"b\": \"5%\" is not a number"),
                          HasSubstr("`domain`")));
}

TEST(Numbers, OtherCellsSettleADoubtfulMark) {
  EXPECT_THAT(numbers("1,234;0,5\n"), ElementsAre("1.234 0.5"));
  EXPECT_THAT(numbers("1,234;7\n1;0,125\n"), ElementsAre("1.234 7", "1 0.125"));
  EXPECT_THAT(numbers("1.234;7\n"), ElementsAre("1.234 7"));
  EXPECT_THAT(numbers("1234,567;1,5e3\n"), ElementsAre("1234.567 1500"));
}

TEST(Numbers, ADoubtfulMarkIsNeverGuessed) {
  const auto doubt = HasSubstr("may separate thousands");
  EXPECT_THAT(numbers("1,234;7\n"), ElementsAre(doubt));
  EXPECT_THAT(numbers("0.5;7\n-1,234;7\n"), ElementsAre("0.5 7", doubt));
  EXPECT_THAT(numbers("1.234;7\n0,5;7\n"), ElementsAre(doubt, "0.5 7"));
  EXPECT_THAT(read("a\tb\n1.234\t7\n0,5\t7\n", model_of({{"a"}, {"b"}})).rows,
              ElementsAre("1.234 7", HasSubstr("from line 2 on may separate thousands")));
  EXPECT_THAT(numbers("1,234.5;1\n1.234,5;1\n1 234;1\n1,234,567;1\n"),
              testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("thousands separator"))));
}

TEST(Numbers, APointTakenOnTrustAmongSemicolonsGetsOneNotice) {
  const Model model = model_of({{"a"}, {"b"}});
  EXPECT_THAT(read("a;b\n1;2\n7;2.200\n3.100;1\n", model).notices,
              ElementsAre(HasSubstr("line 3, column \"b\": \"2.200\" is read as 2.2,")));
  EXPECT_THAT(read("a;b\n7;2.200\n0.5;1\n", model).notices, ElementsAre());
  EXPECT_THAT(read("a,b\n7,2.200\n", model).notices, ElementsAre());
}

TEST(Numbers, CarriedOnesShareTheMarkOfTheFeatures) {
  const auto rows = [](const std::string& text) {
    return read("id;a;n\n" + text, model_of({{"a"}}), {.carry = {"id"}, .carry_numbers = {"n"}})
        .rows;
  };
  EXPECT_THAT(rows("1,5;0,5;1,234\nk;1;a,b\n"), ElementsAre("0.5 #1,5 #1.234", "1 #k #a,b"));
  EXPECT_THAT(rows("k;1,234;0,5\n"), ElementsAre("1.234 #k #0.5"));
  EXPECT_THAT(
      rows("k;0,5;1.234\n"),
      ElementsAre(HasSubstr("column \"n\": the point in \"1.234\" may separate thousands")));
}

TEST(Cells, WhatTheModelRefusesNamesItsColumn) {
  const Model model =
      model_of({{.name = "a", .never_missing = true}, {"b", Feature::Kind::boolean}});
  EXPECT_THAT(read("B,A\n2,1\n1,\nTrue,3\n", model).rows,
              ElementsAre(HasSubstr("line 2, column \"B\": \"b\" is 2, and must be 0 or 1"),
                          HasSubstr("line 3, column \"A\": \"a\" is missing"), "3 1"));
}

TEST(Labels, MatchExactlyAndBeforeSpellingsOfMissing) {
  const Model model = model_of({categorical("c", {"a", " a", "NA", "None", "", "x\ny", "3"})});
  EXPECT_THAT(read("c\na\n a\na \nNA\nNone\n\"\"\n\"x\r\ny\"\nnull\nA\n3.0\n", model).rows,
              ElementsAre("0", "1", "0", "2", "3", "4", "5", "_",
                          HasSubstr("\"A\" is none of the model's labels. The nearest is \"a\"."),
                          HasSubstr("\"3.0\" is none")));
}

TEST(Labels, NumbersAndBooleansMatchByValue) {
  const Model model =
      model_of({categorical("n", {"10", "3", "2.5"}, Unseen::error, LabelType::number),
                categorical("b", {"True", "False"}, Unseen::error, LabelType::boolean)});
  EXPECT_THAT(read("n;b\n3.0;FALSE\n1e1;true\n2,5;0\n", model).rows,
              ElementsAre("1 1", "0 0", "2 1"));
}

TEST(Labels, AnUnseenOneDoesWhatTheFrameworkDoes) {
  const Model model = model_of({categorical("m", {"red", "blue"}, Unseen::missing),
                                categorical("o", {"red", "blue"}, Unseen::other)});
  const Reading result = read("m,o\nblu,red\nblu,1\n", model);
  EXPECT_THAT(result.rows, ElementsAre("_ 0", "_ 2"));
  EXPECT_THAT(result.notices,
              ElementsAre("t.csv: line 2, column \"m\": \"blu\" is none of the model's labels, so "
                          "it counts as missing. The nearest is \"blue\".",
                          HasSubstr("add `codes`")));

  std::string many = "m,o\n";
  for (int row = 0; row < 500; ++row) many += std::to_string(row) + "x,red\n";
  EXPECT_EQ(read(many, model).notices.size(), 21);
}

TEST(Labels, EmptyIsALabelWhereNoCategoryIsMissing) {
  Feature feature = categorical("c", {"red"}, Unseen::other);
  feature.never_missing = true;
  EXPECT_THAT(read("c\n\"\"\nNA\n", model_of({feature})).rows, ElementsAre("1", "1"));
}

TEST(Labels, ComeFromTheDomainForCodes) {
  const Model model = model_of({categorical("c", {}), {"grade"}});
  EXPECT_THAT(read("c,grade\nred,1\n", model).rows, ElementsAre(HasSubstr("in a domain file")));

  const Domain domain{{{.feature = 0, .categories = {{4, "red"}, {7, "blue"}}},
                       {.feature = 1, .categories = {{0, "1"}, {1, "2"}}}}};
  EXPECT_THAT(read("c,grade\nblue,1\n4,2.0\n,\nblu,1\nred,0\n", model, {.domain = domain}).rows,
              ElementsAre("7 0", "4 1", "_ _", HasSubstr("The nearest is \"blue\""),
                          HasSubstr("\"0\" is none of the domain's labels")));
}

}  // namespace
}  // namespace bbxp::test
