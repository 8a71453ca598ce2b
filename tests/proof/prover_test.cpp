// Proofs about models that are too large for brute force, and of the other kinds of answer.

#include <fstream>
#include <nlohmann/json.hpp>

#include "bbxp/bbxp.hpp"
#include "support/boosted_model.hpp"
#include "support/brute_force.hpp"
#include "support/certify.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(Prover, CertifiesTheSearchOnLargeRandomModels) {
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    // From a depth of 7 on, the search takes a tree in pieces.
    const int depth = 4 + static_cast<int>(seed % 4);
    const Oracle oracle(
        boosted_model({.trees = 1600U >> depth, .depth = depth, .groups = 1 + seed % 2}, seed));
    std::mt19937 engine(seed);
    Row row(8);
    for (double& value : row) value = engine() % 32;
    const std::vector<std::size_t> kept{0, 2, 5};
    expect_certified(oracle, {claim_of(oracle, row, explain(oracle, row, oracle.radius(row, 6))),
                              claim_of(range(oracle, oracle.keep(row, kept))),
                              claim_of(range(oracle, oracle.keep(row, kept), {.work_limit = 3}))});
  }
}

TEST(Prover, CertifiesEveryFrameworksModels) {
  const std::filesystem::path cases = source_dir / "tests/conformance";
  const auto manifest = nlohmann::json::parse(std::ifstream(cases / "manifest.json"));
  for (const auto& entry : manifest.at("cases")) {
    if (entry.at("expect") != "match") continue;
    SCOPED_TRACE(entry.dump());
    const std::filesystem::path folder = cases / entry.at("name");
    const Model model =
        load_model(folder / entry.at("model"), {.onnxruntime = conformance_runtime});
    const Oracle oracle(model, {.output = model.outputs() - 1, .margin = true});
    const Range whole = range(oracle);
    const Row& row = whole.min.witness;
    expect_certified(oracle, {claim_of(whole),
                              claim_of(oracle, row, explain(oracle, row, oracle.radius(row, 10)))});
    if (!model.is_classifier()) continue;
    const Oracle all(model);
    expect_certified(
        all, {claim_of(all, row, explain(all, row, Class{*model.predict(row).class_index}))});
  }
}

TEST(Prover, CertifiesTheReferenceRanges) {
  SKIP_WITHOUT_SHARED_DIR();
  const std::filesystem::path models = shared_dir / "models";
  std::ifstream lines(models / "ranges.jsonl");
  for (std::string text; std::getline(lines, text);) {
    SCOPED_TRACE(text);
    const auto line = nlohmann::json::parse(text);
    const Oracle oracle(
        RowReader(models / line.at("rows"), load_model(models / line.at("model"))).model());
    std::vector<std::size_t> kept;
    for (const auto& name : line.at("keep"))
      kept.push_back(oracle.feature(name.get<std::string>()));
    const Row row = read_rows(models / line.at("rows"), oracle.model()).at(line.at("row"));
    expect_certified(oracle, {claim_of(oracle, row, range(oracle, oracle.keep(row, kept)))});
  }
}

TEST(Prover, CertifiesConciseExplanationsCounterfactualsAndTradeoffs) {
  for (std::uint32_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const RandomCase random =
        random_case(seed, {.classifier = seed % 4 == 0, .domain = seed % 3 == 0});
    const Oracle oracle(random.model, random.options);
    const BruteForce truth(random);
    std::vector<Row> rows;
    for (std::size_t step = 1; step < 9; ++step)
      rows.push_back(random.row_of(truth.entries()[step * 7919 % truth.entries().size()].values));
    const Row& row = rows.front();
    const auto label = random.model.predict(row).class_index;
    const Target target = label ? Target(Class{*label}) : oracle.radius(row, 15);

    std::vector<Claim> claims =
        label ? std::vector<Claim>() : claims_of(oracle, row, tradeoff(oracle, row));
    const std::vector first{oracle.attributes().front()};
    for (const Preferences& wanted :
         {Preferences{.all = 5}, Preferences{.keep = first}, Preferences{.avoid = first},
          Preferences{.all = 2, .data = Data(oracle, rows), .within = 30}}) {
      const auto more =
          claims_of(oracle, row, explain_concisely(oracle, row, target, wanted), wanted);
      claims.insert(claims.end(), more.begin(), more.end());
    }
    claims.push_back(claim_of(oracle, counterfactual(oracle, row, target, {.leave = true}), {}));
    expect_certified(oracle, claims);
  }
}

TEST(Prover, ProvesAWiderIntervalAtALimitAndSaysSo) {
  const Oracle oracle(boosted_model({}));
  const Claim asked = claim_of(range(oracle));
  const Proof proof = Prover(oracle).prove(asked, {.work_limit = 2});
  EXPECT_FALSE(proof.complete);
  const Finding finding = findings_of(oracle.model(), certificate_of({proof})).at(0);
  EXPECT_TRUE(finding.verified) << finding.fault;
  EXPECT_LT(std::get<Interval>(finding.claim.target).lo, std::get<Interval>(asked.target).lo);
  EXPECT_THAT(finding.claim.left_out, Contains(HasSubstr("narrower interval")));
}

TEST(Prover, RefusesAFalseClaim) {
  const Oracle oracle(load_model(source_dir / "examples/loan.json"));
  const Prover prover(oracle);
  const auto prove = [&](const std::string& condition, bool minimal) {
    return prover.prove({{oracle.parse(condition)}, Interval::at_least(1500), true, minimal});
  };
  EXPECT_TRUE(prove("income > 2000", true).complete);
  EXPECT_THAT([&] { prove("income > 1000", false); }, fails_with("the claim is false"));
  EXPECT_THAT([&] { prove("income > 3000", true); }, fails_with("not minimal"));
}

}  // namespace
}  // namespace bbxp::test
