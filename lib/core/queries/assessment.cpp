// What a term guarantees, and what it would without each condition.

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "bbxp/explore.hpp"
#include "model/deadline.hpp"
#include "queries/compiled.hpp"
#include "queries/outputs.hpp"
#include "queries/shared_budget.hpp"

namespace bbxp {
namespace {

/// What the range shows of an interval.
Verdict verdict_from(const Range& range, const Interval& interval) {
  Verdict verdict{.term = range.term, .target = interval};
  if (interval.contains(range.min.bound) && interval.contains(range.max.bound))
    verdict.holds = true;
  for (const RangeEnd* end : {&range.min, &range.max}) {
    if (interval.contains(end->value)) continue;
    verdict.holds = false;
    verdict.witness = end->witness;
  }
  if (!verdict.holds) verdict.stop = range.stop;
  return verdict;
}

/// A search that began with nothing left only knows that it was cancelled, so it is told why.
void set_stop(Assessment& found, Stop of_budget) {
  const auto settle = [&](Stop& stop) {
    if (stop == Stop::done) return;
    if (of_budget != Stop::done) stop = of_budget;
    found.stop = stop;
  };
  settle(found.verdict.stop);
  if (found.range) settle(found.range->stop);
}

/// Whether the guarantee is lost, how far the range sticks out of the target, and its width.
std::tuple<bool, double, double> loss(const Oracle& oracle, const Target& target,
                                      const Assessment& found) {
  const bool is_lost = found.verdict.holds != true;
  if (!found.range) return {is_lost, 0, 0};
  Interval wanted;
  if (const auto* label = std::get_if<Class>(&target)) {
    const Interval sums = sums_in(oracle, *label);
    std::tie(wanted.lo, wanted.hi) =
        std::minmax({prediction_of_sum(oracle, 0, sums.lo), prediction_of_sum(oracle, 0, sums.hi)});
  } else {
    wanted = std::get<Interval>(target);
  }
  const auto rise = [](double from, double to) { return from < to ? to - from : 0; };
  const Interval bounds{found.range->min.bound, found.range->max.bound};
  return {is_lost, rise(bounds.lo, wanted.lo) + rise(wanted.hi, bounds.hi),
          rise(bounds.lo, bounds.hi)};
}

}  // namespace

Assessment assess(const Oracle& oracle, const Term& term, const Target& target, RowView like,
                  const QueryOptions& options) {
  return reassess(oracle, {.verdict = {.term = term}}, target, like, options);
}

Assessment reassess(const Oracle& oracle, const Assessment& earlier, const Target& target,
                    RowView like, const QueryOptions& options) {
  validate_target(oracle, target);
  SharedBudget budget(options);
  const auto part = [&] {
    QueryOptions rest = budget.part(1);
    rest.progress = options.progress;
    return rest;
  };
  const Term& term = earlier.verdict.term;
  Assessment found;
  const auto* interval = std::get_if<Interval>(&target);
  if (interval == nullptr) {
    const Theory& theory = oracle.compiled().theory;
    Verdict& verdict = found.verdict = check(oracle, term, target, part());
    budget.charge(verdict.statistics);
    if (verdict.witness)
      verdict.witness = theory.row_of(theory.point_of(*verdict.witness), verdict.term, like);
  }
  if (interval != nullptr || oracle.model().outputs() == 1) {
    const bool is_known = earlier.range && earlier.range->exact;
    const Range& reached =
        found.range.emplace(is_known ? *earlier.range : range(oracle, term, like, part()));
    if (!is_known) budget.charge(reached.statistics);
    if (interval != nullptr) found.verdict = verdict_from(reached, *interval);
  }
  set_stop(found, budget.stop());
  found.statistics = budget.statistics();
  return found;
}

std::vector<Drop> rank_drops(const Oracle& oracle, const Term& term, const Target& target,
                             RowView like, const QueryOptions& options) {
  const Term all = oracle.compiled().theory.simplify(term);
  SharedBudget budget(options);
  std::vector<Drop> drops;
  const Deadline deadline(options);
  for (const Condition& condition : all) {
    // Even a search that ends at once takes time in step with the model, and there may be
    // thousands.
    if (deadline.has_passed()) break;
    Term rest = all;
    std::erase(rest, condition);
    const Stop before = budget.stop();
    QueryOptions part = budget.part(1 / static_cast<double>(all.size() - drops.size()));
    part.progress = [&](const Progress& progress) {
      budget.report((static_cast<double>(drops.size()) + progress.fraction) /
                    static_cast<double>(all.size()));
    };
    Assessment without = assess(oracle, rest, target, like, part);
    budget.charge(without.statistics);
    set_stop(without, before);
    drops.push_back({condition.feature, std::move(without)});
  }
  std::ranges::stable_sort(drops, {},
                           [&](const Drop& drop) { return loss(oracle, target, drop.without); });
  for (const Condition& untried : std::span(all).subspan(drops.size())) {
    const Stop stop = budget.stop();
    drops.push_back({untried.feature, {.verdict = {.target = target, .stop = stop}, .stop = stop}});
  }
  return drops;
}

}  // namespace bbxp
