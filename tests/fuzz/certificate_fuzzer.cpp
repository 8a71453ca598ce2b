// A certificate is refused or judged, and what verifies must agree with the search.

#include <sstream>

#include "bbxp/certificate.hpp"
#include "report/finding.hpp"
#include "support.hpp"

using namespace bbxp;

namespace {

/// Each tree has a twin that pulls the other way, so that proofs need splits and shifts.
Model opposed_model() {
  Ensemble ensemble = fuzz::mixed_model("f32").ensemble();
  for (Tree twin : std::vector(ensemble.trees)) {
    for (Node& node : twin.nodes) node.value *= -0.5;
    ensemble.trees.push_back(twin);
  }
  return Model(ensemble);
}

bool search_confirms(const Finding& finding) {
  const auto& [model, domain, output, margin, contrast] = finding.setting;
  const Claim& claim = finding.claim;
  const Oracle oracle(model, {domain, output, margin});
  if (!contrast) return check(oracle, claim.term, claim.target, {.threads = 1}).holds == true;
  const ComparisonOptions options{.ratio = contrast->ratio};
  const auto of_two =
      contrast->kind == Comparison::Kind::plus ? Comparison::plus : Comparison::minus;
  const Comparison comparison = contrast->second
                                    ? of_two(oracle, *contrast->second, options)
                                    : Comparison::effect(oracle, contrast->effect, options);
  return check(comparison, claim.term, std::get<Interval>(claim.target), {.threads = 1}).holds ==
         true;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Model model = opposed_model();
  std::istringstream stream{std::string(fuzz::as_text(data, size))};
  std::optional<Verifier> verifier = fuzz::unless_refused([&] { return Verifier(model, stream); });
  if (!verifier) return 0;
  verifier->add_second("second", model);
  report::FindingWriter writer(static_cast<report::Format>(size % 3), {});
  while (const auto finding =
             fuzz::unless_refused([&] { return verifier->next(); }).value_or(std::nullopt)) {
    if (!fuzz::unless_refused([&] { return writer.add(*finding); })) break;
    if (!finding->verified || !finding->claim.guarantees) continue;
    const auto holds = fuzz::unless_refused([&] { return search_confirms(*finding); });
    fuzz::require(holds.value_or(true), "a false claim is verified");
  }
  return 0;
}
