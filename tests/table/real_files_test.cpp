// Tables that frameworks have scored, and tables as their publishers wrote them.

#include <fstream>
#include <nlohmann/json.hpp>

#include "bbxp/model_file.hpp"
#include "table/reading.hpp"

namespace bbxp::test {
namespace {

namespace fs = std::filesystem;

void expect_framework_margins(const fs::path& folder, std::size_t least_cases) {
  const auto manifest = nlohmann::json::parse(std::ifstream(folder / "manifest.json"));
  std::size_t cases = 0;
  for (const auto& entry : manifest.at("cases")) {
    if (entry.at("expect") != "match") continue;
    const fs::path here = folder / entry.at("name").get<std::string>();
    SCOPED_TRACE(here);
    const Model model = load_model(here / entry.at("model").get<std::string>(),
                                   {.trees = LoadOptions::Trees::all,
                                    .codes = entry.at("categorical_cells") == "code",
                                    .onnxruntime = conformance_runtime});
    std::vector<Feature> outputs;
    while (outputs.size() < model.outputs()) {
      outputs.push_back({"margin_" + std::to_string(outputs.size())});
    }
    std::vector<Row> margins;
    for (const Row& row : read_rows(here / "rows.csv", model)) {
      margins.push_back(model.predict(row).margins);
    }
    EXPECT_EQ(margins, read_rows(here / "expected.csv", model_of(outputs)));
    EXPECT_EQ(margins.size(), entry.value("rows", margins.size()));
    ++cases;
  }
  EXPECT_GE(cases, least_cases);
}

TEST(RealFiles, ConformanceRows) { expect_framework_margins(source_dir / "tests/conformance", 60); }

TEST(RealFiles, PublicModelsRows) {
  SKIP_WITHOUT_SHARED_DIR();
  expect_framework_margins(shared_dir / "public-models", 10);
}

TEST(RealFiles, PublishedTablesReadLikeTheirCleanCopies) {
  SKIP_WITHOUT_SHARED_DIR();
  struct Case {
    std::string name;
    std::string published;
    TableOptions options{};
  };
  const auto same_values = [](const Row& a, const Row& b) {
    return std::ranges::equal(
        a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
  };
  for (const auto& [name, published, options] : std::vector<Case>{
           {"wine-white", "winequality-white.csv"},
           {"steel", "Steel_industry_data.csv"},
           {"houses", "houses-train.csv"},
           {"airfoil", "airfoil_self_noise.dat", {.by_position = true}},
           {"adult", "adult-train.csv", {.no_header = true}},
       }) {
    for (const char* framework : {"-xgb-default.json", "-lgbm-default.txt"}) {
      const Model model = load_model(shared_dir / "models" / (name + framework));
      const auto rows = read_rows(shared_dir / "data/raw" / published, model, options);
      EXPECT_GT(rows.size(), 1'000);
      EXPECT_TRUE(std::ranges::equal(rows, read_rows(shared_dir / "data" / (name + ".csv"), model),
                                     same_values))
          << name << framework;
    }
  }
}

}  // namespace
}  // namespace bbxp::test
