// What each technique of the search contributes: the same queries with one of them turned off.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bbxp/bbxp.hpp"
#include "queries/compiled.hpp"

namespace bbxp::bench {
namespace {

using Json = nlohmann::json;

struct Setting {
  std::string name;
  Tuning tuning;
};

struct Subject {
  Model model;
  std::vector<Row> rows;
};

/// G at radius 2.5, E with features kept, and E on the whole model.
using Work = std::array<double, 3>;

/// The logarithm of the least of a few times. A query that meets the limit counts at the limit.
template <class Query>
double log_seconds(Query query) {
  const QueryOptions options{.time_limit = std::chrono::seconds(2), .threads = 1};
  double least = query(options).statistics.seconds;
  for (int run = 0; run < 2 && least < 0.01; ++run)
    least = std::min(least, query(options).statistics.seconds);
  return std::log(least);
}

Work measure(const Subject& subject, const Tuning& tuning) {
  const Oracle oracle(
      std::make_shared<const Oracle::Compiled>(subject.model, OracleOptions{}, tuning));
  std::vector<std::size_t> every_other;
  for (std::size_t feature = 0; feature < oracle.features().size(); feature += 2)
    every_other.push_back(feature);
  constexpr std::size_t rows = 3;
  Work work{};
  for (const Row& row : std::span(subject.rows).first(rows)) {
    const Interval interval = oracle.radius(row, 2.5);
    const Term term = oracle.keep(row, every_other);
    work[0] +=
        log_seconds([&](const auto& options) { return explain(oracle, row, interval, options); }) /
        rows;
    work[1] +=
        log_seconds([&](const auto& options) { return range(oracle, term, options); }) / rows;
  }
  work[2] = log_seconds([&](const auto& options) { return range(oracle, {}, options); });
  return work;
}

void run(const std::filesystem::path& folder) {
  const std::vector<Setting> settings{
      {"", {}},
      {"Sweeps until the bound stalls (two a node instead)", {.stall = 1e9}},
      {"Extrapolating the shifts", {.momentum = 0}},
      {"Coordinate descent", {.descent = false}},
      {"Warm starts", {.warm_starts = false}},
      {"AVX-512 (AVX2 instead)",
       {.instructions = std::min(best_instructions(), Instructions::avx2)}},
      {"Vector code", {.instructions = Instructions::portable}}};
  std::vector<Work> sums(settings.size());
  double models = 0;
  for (const Json& entry : Json::parse(std::ifstream(folder / "manifest.json"))) {
    if (entry.at("config") != "lgbm-default" || entry.at("task") != "regression") continue;
    const Model model = load_model(folder / entry.at("model"));
    const Subject subject{model, read_rows(folder / entry.at("rows"), model)};
    for (std::size_t index = 0; index < settings.size(); ++index) {
      const Work work = measure(subject, settings[index].tuning);
      for (std::size_t kind = 0; kind < work.size(); ++kind) sums[index][kind] += work[kind];
    }
    ++models;
  }
  fmt::print("| Without ({} models) | G | E, half kept | E, whole model |\n|---|---|---|---|\n",
             models);
  for (std::size_t index = 1; index < settings.size(); ++index) {
    const auto ratio = [&](std::size_t kind) {
      return std::exp((sums[index][kind] - sums[0][kind]) / models);
    };
    fmt::print("| {} | {:.2f}× | {:.2f}× | {:.2f}× |\n", settings[index].name, ratio(0), ratio(1),
               ratio(2));
  }
}

}  // namespace
}  // namespace bbxp::bench

int main(int argc, char** argv) try {
  if (argc != 2) throw bbxp::Error("usage: bbxp_techniques FOLDER");
  bbxp::bench::run(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
