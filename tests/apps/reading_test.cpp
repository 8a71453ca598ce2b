// Files that can be read in two ways, and tables and conditions as people write and read them.

#include "shell.hpp"

namespace bbxp::test {
namespace {

class Reading : public Shell {
 protected:
  static std::string tests(const std::string& path) {
    return ' ' + shell_word((source_dir / "tests" / path).string()) + ' ';
  }

  void write_stump(const std::string& feature, const std::string& threshold) const {
    write("m.json", R"({"bbxp_model": 1, "features": [)" + feature +
                        R"(], "trees": [{"if": 0, "<=": )" + threshold +
                        R"(, "then": 0, "else": 1}]})");
  }

  /// DART, as the scikit-learn API saves it.
  void write_wrapped_dart() const {
    EXPECT_EQ(output(R"(sed 's/"attributes":{}/"attributes":{"scikit_learn":"{}"}/')" +
                     tests("conformance/xgb_dart/model.json") + "> dart.json"),
              "");
  }

  const std::string onnx = tests("conformance/onnx_gb_positive_leaves/model.onnx");
  const std::string ordered = tests("conformance/lgb_pandas_ordered/model.txt");
};

TEST_F(Reading, OnnxOnWhichRuntimesDisagreeNeedsTheVersion) {
  const std::string command =
      "bbxp predict" + onnx + tests("conformance/onnx_gb_positive_leaves/rows.csv") + "--row 0";
  EXPECT_THAT(refusal(command), HasSubstr("--onnxruntime"));
  EXPECT_THAT(refusal(command + " --onnxruntime new"), HasSubstr("is not a version"));
  // What onnxruntime 1.24 and 1.32 give.
  EXPECT_EQ(result(command + " --onnxruntime 1.24.1").at("predictions")[0], 0.49272546172142029);
  EXPECT_FLOAT_EQ(result(command + " --onnxruntime 1.32").at("predictions")[0], 0.6207482);
}

TEST_F(Reading, LabelsInDoubtStopATableUntilAFlagSettlesThem) {
  // Now x2 could be the ordered category too.
  EXPECT_EQ(output(R"(sed 's/\[-2:2\]/[0:2]/')" + ordered + "> m.txt"), "");
  write("words.csv", "x0,x1,x2,x3,c0,c1\n0,0,1,3e7,s,red\n");
  write("codes.csv", "x0,x1,x2,x3,c0,c1\n0,0,1,3e7,2,4\n");
  EXPECT_THAT(refusal("bbxp predict m.txt codes.csv"),
              testing::AllOf(HasSubstr("--codes"), HasSubstr("--labelled")));
  EXPECT_EQ(output("bbxp predict m.txt words.csv --labelled c1 --labelled c0"),
            output("bbxp predict m.txt codes.csv --codes"));
  EXPECT_THAT(refusal("bbxp predict m.txt words.csv --labelled c0"), HasSubstr("names 1"));
  EXPECT_THAT(refusal("bbxp predict m.txt words.csv --labelled x0 --labelled c1"),
              HasSubstr(R"("x0" are not the codes)"));
}

TEST_F(Reading, CertificatesOfVersionOneKeepTheirReadingOfTheModel) {
  write_wrapped_dart();
  for (const auto& [model, name] :
       {std::pair{onnx, "onnx"}, {ordered, "ordered"}, {" dart.json ", "dart"}}) {
    EXPECT_THAT(
        output("bbxp verify" + model + tests("checker/" + std::string(name) + "-1.certificate")),
        HasSubstr("Verified: 1 claim"));
  }
}

TEST_F(Reading, CertificatesOfVersionTwoStillVerify) {
  const Json claim = result("bbxp verify" + onnx + tests("checker/version-2.certificate"));
  EXPECT_EQ(claim.at("verified"), true);
  EXPECT_FLOAT_EQ(claim.at("examples")[0].at("prediction"), 0.6207482);
}

TEST_F(Reading, DartFollowsTheApiThatSavedIt) {
  write_wrapped_dart();
  const std::string command =
      "bbxp predict dart.json" + tests("conformance/xgb_dart/rows.csv") + "--format csv";
  EXPECT_EQ(output(command), output(command + " --dart in-place"));
  EXPECT_NE(output(command), output(command + " --dart dmatrix"));
  EXPECT_THAT(refusal(command + " --offset 1"), HasSubstr("offset"));
}

TEST_F(Reading, OnlyColumnsThatAreUsedMustBeUtf8) {
  write_stump(R"("x")", "1");
  write("rows.csv", "pr\xe9nom,x\r\nRen\xe9,2\r\n");
  EXPECT_EQ(result("bbxp predict m.json rows.csv").at("predictions")[0], 1);
  write("rows.csv", "name,x\r\nRen\xe9,2\r\n");
  EXPECT_THAT(refusal("bbxp predict m.json rows.csv --id name"), HasSubstr("UTF-8"));
}

TEST_F(Reading, APaddedHeaderMatchesTheNameThatLightgbmMadeOfIt) {
  write_stump(R"("_b")", "1");
  write("rows.csv", "a, b\n0, 2\n");
  EXPECT_EQ(result("bbxp predict m.json rows.csv").at("predictions")[0], 1);
}

TEST_F(Reading, ADomainNamesTheFeaturesOfAModelThatHasNone) {
  write_stump("{}", "1");
  write("d", "bbxp domain 1\ncolumns {age}\n");
  EXPECT_EQ(result("bbxp check m.json --domain d --where 'age > 1' --at-least 1").at("holds"),
            true);
}

TEST_F(Reading, TextRoundsLongBoundsInwardButKeepsTheRowInside) {
  write_stump(R"("x")", "27.250000027516894");
  write("rows.csv", "x\n30\n27.2500001\n20\n");
  const std::string command = "bbxp explain m.json rows.csv --tolerance 0 --row ";
  EXPECT_THAT(output(command + "0"), HasSubstr("x >= 27.2501 "));
  EXPECT_THAT(output(command + "1"), HasSubstr("x >= 27.2500001 "));
  EXPECT_THAT(output(command + "2"), HasSubstr("x <= 27.25 "));
  EXPECT_EQ(result(command + "0").at("term")[0].at("gt"), 27.250000027516894);
}

TEST_F(Reading, AWholeNumberNeedsNoRounding) {
  write_stump(R"("x")", "88058.00000000001");
  write("rows.csv", "x\n3\n");
  write("d", "bbxp domain 1\nx: integer\n");
  EXPECT_THAT(output("bbxp explain m.json rows.csv --tolerance 0 --domain d"),
              testing::AllOf(HasSubstr("x <= 88058 "), Not(HasSubstr("rounded"))));
}

TEST_F(Reading, ABooleanIsTrueOrFalseAndPastesBack) {
  write_stump(R"("flag")", "0.5");
  write("rows.csv", "flag\nTrue\n");
  EXPECT_THAT(output("bbxp explain m.json rows.csv --tolerance 0"), HasSubstr("flag = true "));
  EXPECT_EQ(result("bbxp check m.json --where 'flag = true' --at-least 1").at("holds"), true);
}

TEST_F(Reading, AFeatureThatTheNeighbourhoodFixesIsNotCalledIdle) {
  write_stump(R"("x")", "50");
  write("data.csv", "x\n0\n100\n");
  EXPECT_THAT(
      output("bbxp explain m.json data.csv --row 0 --tolerance 0 --within 10 --data data.csv"),
      testing::AllOf(HasSubstr("already fixes"), Not(HasSubstr("not matter"))));
}

TEST_F(Reading, ThePageCountsTheRowsThatMeetTheConditionItShows) {
  write_stump(R"("x")", "19.5");
  EXPECT_EQ(output("(echo x; seq 0 99) > data.csv"), "");
  EXPECT_NE(output("bbxp explain m.json data.csv --row 22 --tolerance 0 --within 10 "
                   "--data data.csv --html page.html"),
            "");
  EXPECT_THAT(read("page.html"), HasSubstr("Met by 80% of the data"));
}

}  // namespace
}  // namespace bbxp::test
