#include <algorithm>
#include <cmath>
#include <utility>

#include "difference/compiled.hpp"
#include "model/arithmetic.hpp"
#include "queries/compiled.hpp"
#include "queries/outputs.hpp"

namespace bbxp {
namespace {

Side side_of(const Oracle& oracle) {
  return {oracle.model(), chosen_output(oracle), oracle.options().margin};
}

Comparison of_two_models(Comparison::Kind kind, const Oracle& oracle, const Model& second,
                         const ComparisonOptions& options) {
  const int sign = kind == Comparison::Kind::plus ? 1 : -1;
  return Comparison(std::make_shared<const Comparison::Compiled>(
      kind, pair_models(side_of(oracle), second, sign, oracle.options().domain, options), oracle,
      Effect{}));
}

}  // namespace

Comparison::Compiled::Compiled(Kind given, Pairing paired, const Oracle& source, Effect change,
                               const Tuning& tuning)
    : kind(given),
      pairing(std::move(paired)),
      options(source.options()),
      oracle(kind == Kind::effect ? source
                                  : Oracle(pairing.joint, {pairing.domain, Pairing::gap_output})),
      effect(std::move(change)),
      theory(pairing.joint, pairing.domain, {}),
      gap(pairing, theory.forest(), tuning) {
  if (pairing.ratio && !pairing.is_moderate(extent(theory.forest().whole_box()))) {
    throw Error("the predictions may overflow or underflow, so they have no ratio or product",
                "Use --margin instead of --ratio.");
  }
}

Term Comparison::Compiled::joint_term(const Term& where) const {
  // A term that leaves a side no row is refused in the words of the user's own model.
  const Theory& own = oracle.compiled().theory;
  for (Term term : {effect.from, effect.to}) {
    term.insert(term.end(), where.begin(), where.end());
    own.require_satisfiable(own.simplify(term));
  }
  return theory.simplify(pairing.term(where, effect.from, effect.to));
}

Extent Comparison::Compiled::extent(const Box& box) const {
  const Forest& forest = theory.forest();
  const ForestInBox reached(forest, box);
  std::vector<Interval> leaves;
  leaves.reserve(forest.trees.size());
  for (const Forest::Tree& tree : forest.trees) leaves.push_back(reached.extremes(tree));
  return pairing.extent(leaves);
}

std::array<double, 2> Comparison::Compiled::sums_at(const Point& point) const {
  const auto& [first, second] = pairing.sides;
  std::array sums{start_of_sum(first.model, first.output),
                  start_of_sum(second.model, second.output)};
  for (const Forest::Tree& tree : theory.forest().trees) {
    if (tree.output == Pairing::gap_output) continue;
    sums[tree.output] = add(pairing.sides[tree.output].model.ensemble().arithmetic.sum,
                            sums[tree.output], theory.forest().value(tree, point));
  }
  return sums;
}

bool Comparison::Compiled::is_symmetric() const {
  return kind == Kind::effect && !effect.rising && !pairing.ratio && effect.from == effect.to;
}

Comparison::Comparison(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

Comparison Comparison::effect(const Oracle& oracle, const Effect& effect,
                              const ComparisonOptions& options) {
  const Theory& theory = oracle.compiled().theory;
  Effect simplified{{}, theory.simplify(effect.from), theory.simplify(effect.to), effect.rising};
  for (const std::size_t feature : effect.features) {
    const std::size_t attribute = theory.variable(theory.variable_of(feature)).feature();
    if (std::ranges::count(simplified.features, attribute) == 0) {
      simplified.features.push_back(attribute);
    }
  }
  Pairing pairing = pair_rows(side_of(oracle), oracle.options().domain, simplified, options.ratio);
  return Comparison(std::make_shared<const Compiled>(Kind::effect, std::move(pairing), oracle,
                                                     std::move(simplified)));
}

Comparison Comparison::minus(const Oracle& oracle, const Model& second,
                             const ComparisonOptions& options) {
  return of_two_models(Kind::minus, oracle, second, options);
}

Comparison Comparison::plus(const Oracle& oracle, const Model& second,
                            const ComparisonOptions& options) {
  return of_two_models(Kind::plus, oracle, second, options);
}

Comparison::Kind Comparison::kind() const { return compiled_->kind; }
const Oracle& Comparison::oracle() const { return compiled_->oracle; }
bool Comparison::margin() const { return compiled_->pairing.sides[0].margin; }

std::optional<Interval> ratio_within(const Comparison& comparison, const Interval& margins) {
  if (!comparison.margin()) return {};
  const Comparison::Compiled& compiled = comparison.compiled();
  // The same sides, read behind their links. Their levels are still the margins.
  Pairing linked = compiled.pairing;
  linked.ratio = true;
  for (Side& side : linked.sides) {
    const Link& link = side.model.ensemble().link;
    side.margin = false;
    if (!side.has_log_link() || link.divisor != 1 || link.slope != 1) return {};
  }
  Extent extent = compiled.extent(compiled.theory.forest().whole_box());
  if (!linked.is_moderate(extent)) return {};
  // A value in doubles is within a last place of the real one.
  extent.gap = {margins.lo - std::abs(margins.lo) * 0x1p-52,
                margins.hi + std::abs(margins.hi) * 0x1p-52};
  return Interval{-linked.bound(extent, -1), linked.bound(extent, 1)};
}

}  // namespace bbxp
