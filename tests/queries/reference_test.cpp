// Real models, against the answers of other solvers.

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "bbxp/bbxp.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

using Json = nlohmann::json;

const std::filesystem::path models = shared_dir / "models";

struct Subject {
  explicit Subject(const Json& entry)
      : oracle(
            RowReader(models / entry.at("rows"), load_model(models / entry.at("model"))).model()),
        rows(read_rows(models / entry.at("rows"), oracle.model())) {}

  Oracle oracle;
  std::vector<Row> rows;
};

std::vector<Json> lines_of(const std::string& file) {
  std::vector<Json> lines;
  std::ifstream stream(models / file);
  for (std::string line; std::getline(stream, line);) lines.push_back(Json::parse(line));
  EXPECT_FALSE(lines.empty());
  return lines;
}

void expect_ends(const Oracle& oracle, const Range& found, const Json& line) {
  EXPECT_TRUE(found.exact);
  EXPECT_NEAR(found.min.value, line.at("min"), line.at("tolerance"));
  EXPECT_NEAR(found.max.value, line.at("max"), line.at("tolerance"));
  EXPECT_EQ(oracle.predict(found.min.witness), found.min.value);
  EXPECT_EQ(oracle.predict(found.max.witness), found.max.value);
}

TEST(Reference, EveryRangeWithFeaturesKept) {
  SKIP_WITHOUT_SHARED_DIR();
  std::map<std::string, Subject> subjects;
  for (const Json& line : lines_of("ranges.jsonl")) {
    SCOPED_TRACE(line.dump());
    const auto& [oracle, rows] = subjects.try_emplace(line.at("model"), line).first->second;
    std::vector<std::size_t> kept;
    for (const Json& name : line.at("keep"))
      kept.push_back(oracle.feature(name.get<std::string>()));
    expect_ends(oracle, range(oracle, oracle.keep(rows.at(line.at("row")), kept)), line);
  }
}

TEST(Reference, TheRangesOfWholeModels) {
  SKIP_WITHOUT_SHARED_DIR();
  for (const Json& line : lines_of("hard.jsonl")) {
    if (line.at("query") != "range" || line.at("frontier")) continue;
    SCOPED_TRACE(line.dump());
    const Oracle oracle(load_model(models / line.at("model")));
    expect_ends(oracle, range(oracle), line);
  }
}

TEST(Reference, EveryDefaultModelIsExplainedAlikeOnOneThreadAndOnFour) {
  SKIP_WITHOUT_SHARED_DIR();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 4);
  for (const Json& entry : Json::parse(std::ifstream(models / "manifest.json"))) {
    if (!entry.at("config").get<std::string>().ends_with("-default")) continue;
    SCOPED_TRACE(entry.at("model"));
    const auto [oracle, rows] = Subject(entry);
    for (const Row& row : rows) {
      const std::optional<std::size_t> label = oracle.model().predict(row).class_index;
      const Target target = label ? Target(Class{*label}) : oracle.radius(row, 2.5);
      const Explanation alone = explain(oracle, row, target, {.threads = 1});
      EXPECT_TRUE(alone.minimal);
      EXPECT_TRUE(oracle.covers(alone.term, row));
      EXPECT_EQ(check(oracle, alone.term, target).holds, true);
      EXPECT_EQ(explain(oracle, row, target, {.threads = 4}).term, alone.term);
    }
  }
}

TEST(Reference, TheAutomaticOrderGivesShortExplanationsOfAWideModel) {
  SKIP_WITHOUT_SHARED_DIR();
  const auto [oracle, rows] =
      Subject({{"model", "houses-xgb-onehot.json"}, {"rows", "houses-onehot.rows.csv"}});
  std::size_t features = 0;
  for (const Row& row : std::span(rows).first(5))
    features += explain(oracle, row, oracle.radius(row, 2.5)).term.size();
  EXPECT_LE(features, 5 * 65);
}

}  // namespace
}  // namespace bbxp::test
