#include "shell.hpp"

namespace bbxp::test {
namespace {

class FitCommand : public Shell {
 protected:
  FitCommand() {
    std::string table = "size,colour,sold,price,cheap,grade\n";
    for (int row = 0; row < 120; ++row) {
      const int size = row * 7 % 11;
      const int price = size + 5 * (row % 3) + row % 2;
      table += (row % 13 == 12 ? "" : std::to_string(size)) +
               std::array{",red,", ",dark blue,", ",\"a,b\","}[row % 3] +
               (row % 2 == 0 ? "false," : "true,") + std::to_string(price) +
               (price < 9 ? ".5,yes," : ".5,no,") + "ABC"[price / 8] + '\n';
    }
    write("shop.csv", table);
  }

  const std::string fit = "bbxp fit examples/diabetes-all.csv --target progression ";
};

TEST_F(FitCommand, ItsModelsWorkInEveryCommand) {
  for (const std::string learner :
       {"--rounds 10", "--learner tree --alpha cv", "--learner tree --max-depth 3 --surrogates"}) {
    for (const std::string target :
         {"price --ignore cheap --ignore grade", "cheap --ignore price --ignore grade",
          "grade --ignore price --ignore cheap"}) {
      SCOPED_TRACE(learner + ' ' += target);
      const Json fitted = result("bbxp fit shop.csv -o m.json --target " + target + ' ' += learner);
      EXPECT_EQ(fitted.at("training").at("rows"), 120);
      EXPECT_EQ(fitted.at("held_out").at("rows"), 24);
      EXPECT_EQ(result("bbxp info m.json").at("leaves"), fitted.at("leaves"));
      const Json predicted = result("bbxp predict m.json shop.csv --row 0");
      EXPECT_EQ(predicted.value("label", "none"), target[0] == 'p'   ? "none"
                                                  : target[0] == 'c' ? "yes"
                                                                     : "A");
      EXPECT_EQ(result("bbxp explain m.json shop.csv --row 12").at("minimal"), true);
      EXPECT_EQ(output("bbxp domain m.json shop.csv -o d"), "");
      const std::string asked = " m.json --domain d --output 0 --margin ";
      const Json kept =
          result("bbxp range" + asked + "shop.csv --row 0 --keep size --keep colour --keep sold");
      EXPECT_EQ(kept.at("min").at("value"), predicted.at("margins")[0]);
      const std::string least = result("bbxp range" + asked).at("min").at("value").dump();
      EXPECT_EQ(result("bbxp check" + asked + "--at-least=" += least).at("holds"), true);
      EXPECT_THAT(output("bbxp export" + asked + "--end min"), HasSubstr("Minimize"));
      EXPECT_EQ(result("bbxp range" + asked + "--effect size").at("exact"), true);
      EXPECT_EQ(result("bbxp tradeoff" + asked + "shop.csv --row 0").at("steps").back().at("max"),
                predicted.at("margins")[0]);
      EXPECT_EQ(result("bbxp counterfactual m.json shop.csv --row 0").at("optimal"), true);
      EXPECT_THAT(output("echo quit | bbxp explore m.json shop.csv --row 0"), HasSubstr("Row 0"));
      EXPECT_THAT(output("bbxp explain m.json shop.csv --row 0 --certificate c > /dev/null && "
                         "bbxp verify m.json c"),
                  HasSubstr("verified"));
    }
  }
}

TEST_F(FitCommand, TheModelKeepsTheNumberThatMeansMissingApartFromItsCodes) {
  for (const std::string number : {"-999", "0", "1"}) {
    write("t.csv",
          "x,c,y\n5,a,10\n5,b,20\n5,c,30\n5," + number + ",40\n" += number + ",a,50\n-1000,a,60\n");
    EXPECT_EQ(run("bbxp fit t.csv --target y --learner tree -o m.json --missing " + number).status,
              0);
    std::vector<double> predictions;
    for (const Json& row : objects_in(output("bbxp predict m.json t.csv --format json")))
      predictions.push_back(row.at("predictions")[0]);
    EXPECT_THAT(predictions, testing::ElementsAre(10, 20, 30, 40, 50, 60)) << number;
    EXPECT_THAT(refusal("bbxp predict m.json t.csv --missing 7"), HasSubstr("own is " + number));
  }
}

TEST_F(FitCommand, SkipsAndCountsRowsWithoutATarget) {
  const Outcome outcome =
      run(R"(printf 'a,y\n1,2.5\n2,\n,\n3,4\n' | bbxp fit - --target y -o m.json)");
  EXPECT_EQ(outcome.err, "bbxp: note: 2 rows have no target, and are skipped.\n");
  EXPECT_THAT(outcome.out, HasSubstr("on 2 rows"));
}

TEST_F(FitCommand, RefusesBadUsageAndKeepsTheOldFile) {
  write("m.json", "old");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--alpha 1", "--alpha is for --learner tree"},
      {"--learner tree --rounds 5", "--rounds is for --learner boosting"},
      {"--learner tree --criterion gini", "squared-error for a regression"},
      {"--learner tree --folds 5", "Add --alpha cv"},
      {"--learner tree --alpha cv --folds 1", "at least 2"},
      {"--learner tree --surrogates", "Add --max-depth"},
      {"--validation 0.2", "Add --early-stopping"},
      {"--max-depth 0", "--max-depth must be from 1"},
      {"--min-leaf 0", "--min-leaf must be from 1"},
      {"--subsample 80", "at most 1"},
      {"--holdout 1", "below 1"},
      {"--ignore bim", "The nearest is \"bmi\""},
  };
  for (const auto& [flags, words] : cases) {
    EXPECT_THAT(refusal(fit + "-o m.json " += flags), HasSubstr(words));
  }
  EXPECT_THAT(refusal(fit + "-o absent/m.json"), HasSubstr("a folder that does not exist"));
  EXPECT_THAT(refusal(fit + "-o examples/diabetes-all.csv"),
              HasSubstr("would replace another file"));
  EXPECT_THAT(refusal("ulimit -f 8; " + fit + "-o m.json"), HasSubstr("cannot write it"));
  EXPECT_EQ(read("m.json"), "old");
}

using TreeDrawing = Shell;

TEST_F(TreeDrawing, ShowsEachKindOfSplit) {
  write("m.json", R"({"bbxp_model": 1, "arithmetic": {"input": "f32"},
    "features": ["a", {"name": "b\u001b", "labels": ["x&y", "z"]}, {"name": "c", "kind": "boolean"}],
    "trees": [{"if": "a", "<=": 0.1, "missing": "then", "zero_is_missing": true,
      "then": {"if": "b\u001b", "in": ["x&y", "z"], "then": 1, "else": {"if": "c", "then": 2, "else": 3}},
      "else": {"if": "a", "<=": "inf", "then": 4, "else": 5}}]})");
  EXPECT_EQ(output("bbxp info m.json --tree 0"), R"(Tree 0 of 1
a < 0.1 or missing (0 counts as missing)
├─ yes: "b\u001b" in {x&y, z}
│  ├─ yes: 1
│  └─ no: c = 0 or missing
│     ├─ yes: 3
│     └─ no: 2
└─ no: a is not missing
   ├─ yes: 4
   └─ no: 5
)");
  EXPECT_THAT(output("bbxp info m.json --tree 0 --format dot"),
              HasSubstr(R"(  1 [label="\"b\\u001b\" in {x&amp;y, z}", shape=box];
  1 -> 3 [label=yes];
  1 -> 4 [label=no];
)"));
  EXPECT_THAT(refusal("bbxp info m.json --tree 1"), HasSubstr("there is no tree 1"));
  EXPECT_THAT(refusal("bbxp info m.json --format dot"), HasSubstr("Add --tree N"));
  EXPECT_THAT(refusal("bbxp info m.json --tree 0 --format csv"), HasSubstr("--format dot"));
}

TEST_F(TreeDrawing, NamesTheScaleOfTheLeaves) {
  write("m.json", R"({"bbxp_model": 1, "features": ["a"], "trees": [3],
                      "arithmetic": {"base_last": true, "scale": 0.5}})");
  EXPECT_EQ(output("bbxp info m.json --tree 0"), "Tree 0 of 1, to be multiplied by 0.5\n3\n");
}

TEST_F(TreeDrawing, ShowsTheSharesOfAllClassesInAClassificationTree) {
  write("t.csv", "x,y\n1,a\n1,b\n2,c\n");
  EXPECT_EQ(output("bbxp fit t.csv --target y --learner tree -o - | bbxp info /dev/stdin --tree 0"),
            "Tree 0 of 3, with the leaves of every class\nx <= 1.5 or missing\n"
            "├─ yes: a 0.5, b 0.5\n└─ no: c 1\n");
}

TEST_F(FitCommand, NoNumberThatMeansMissingSwallowsAValueInSilence) {
  EXPECT_THAT(refusal("bbxp fit shop.csv --target price -o m.json --missing 0"),
              HasSubstr("is Boolean"));
  EXPECT_EQ(run("bbxp fit shop.csv --target price -o m.json --rounds 1").status, 0);
  EXPECT_THAT(refusal("bbxp predict m.json shop.csv --missing 2"), HasSubstr("the label \"red\""));
  EXPECT_THAT(run("bbxp predict" + loan + "--missing 0").err, HasSubstr("the label \"employed\""));
}

}  // namespace
}  // namespace bbxp::test
