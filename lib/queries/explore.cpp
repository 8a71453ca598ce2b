#include "bbxp/explore.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "bbxp/error.hpp"
#include "queries/allowance.hpp"
#include "queries/compiled.hpp"
#include "queries/outputs.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

/// One feature's part of a term, as cells that can be edited.
class ConditionDraft {
 public:
  ConditionDraft(const Oracle& oracle, const Term& term, std::size_t feature)
      : theory(oracle.compiled().theory),
        variable(theory.variable(theory.variable_of(feature))),
        before{.feature = variable.feature(), .missing = true},
        box(theory.forest().whole_box()),
        others_(theory.simplify(term)) {
    const auto own = std::ranges::find(others_, variable.feature(), &Condition::feature);
    if (own == others_.end()) return;
    before = *own;
    others_.erase(own);
    box.remove(variable.cells());
    admit(before);
  }

  /// The alias of a missing value is left out, or it would pass for a bound.
  void admit(const Condition& condition) {
    variable.add_cells(condition, box);
    if (condition.missing && variable.missing_cell() && !variable.missing_is_alias())
      box.add(*variable.missing_cell());
  }

  [[nodiscard]] Condition after() const {
    const Term term = theory.term_of(box);
    return term.empty() ? Condition{.feature = variable.feature(), .missing = true} : term.front();
  }

  /// The term, with these conditions on the feature.
  [[nodiscard]] Term with(Term conditions) const {
    std::erase(conditions, Condition{.feature = variable.feature(), .missing = true});
    conditions.insert(conditions.end(), others_.begin(), others_.end());
    return theory.simplify(conditions);
  }

  const Theory& theory;
  const Variable& variable;
  Condition before;
  Box box;

 private:
  Term others_;
};

Cell at_most(std::size_t thresholds, Cell room) {
  return static_cast<Cell>(std::min<std::size_t>(thresholds, room));
}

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
void set_stop(Assessment& found, Stop of_allowance) {
  const auto settle = [&](Stop& stop) {
    if (stop == Stop::done) return;
    if (of_allowance != Stop::done) stop = of_allowance;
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
    const Interval sums = sums_of_class(oracle, *label);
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

Term widen(const Oracle& oracle, const Term& term, std::size_t feature, Edge side,
           std::size_t thresholds) {
  ConditionDraft draft(oracle, term, feature);
  const CellRange axis = draft.variable.ordered_cells();
  CellRange cells = draft.box.hull(axis);
  if (draft.variable.grid() == nullptr || cells.size() == 0) {
    throw Error("there are no bounds on " + cite(oracle.features()[feature].name) + " to move",
                "Widen it with a condition, which says what else to admit.");
  }
  if (side != Edge::upper) cells.first -= at_most(thresholds, cells.first - axis.first);
  if (side != Edge::lower) cells.end += at_most(thresholds, axis.end - cells.end);
  draft.box.add(cells);
  Condition wider = draft.after();
  wider.missing |= draft.before.missing;
  // A bound on the side that did not move stays as it was written.
  if (side == Edge::upper) wider.lower = draft.before.lower;
  if (side == Edge::lower) wider.upper = draft.before.upper;
  return draft.with({wider});
}

Term widen(const Oracle& oracle, const Term& term, const Condition& also) {
  ConditionDraft draft(oracle, term, also.feature);
  const Term more = draft.theory.simplify({also});
  static_cast<void>(draft.theory.box_of(more));  // Throws if no row satisfies it.
  if (more.empty()) return draft.with({});
  draft.admit(more.front());
  draft.box.add(draft.box.hull(draft.variable.ordered_cells()));
  Condition wider = draft.box.meets(draft.variable.cells()) ? draft.after() : draft.before;
  wider.missing |= draft.before.missing || more.front().missing;
  return draft.with({wider});
}

Term narrow(const Oracle& oracle, const Term& term, RowView row, std::size_t feature, Edge side,
            std::size_t thresholds) {
  ConditionDraft draft(oracle, term, feature);
  const Variable& variable = draft.variable;
  const Cell own = draft.theory.point_of(row)[draft.theory.variable_of(feature)];
  if (!satisfies(draft.before, variable.value_in(row).value())) {
    throw Error("the row does not meet the condition on " + cite(oracle.features()[feature].name),
                "Narrow it with a condition, or restore it.");
  }
  CellRange cells = draft.box.hull(variable.ordered_cells());
  if (own < cells.first || own >= cells.end) cells = {own, own + 1};
  if (side != Edge::upper) cells.first += at_most(thresholds, own - cells.first);
  if (side != Edge::lower) cells.end -= at_most(thresholds, cells.end - 1 - own);
  draft.box.remove(variable.cells());
  draft.box.add(cells);
  // A bound that was typed may lie within a cell.
  return draft.with({draft.before, draft.after()});
}

Assessment assess(const Oracle& oracle, const Term& term, const Target& target, RowView like,
                  const QueryOptions& options) {
  return reassess(oracle, {.verdict = {.term = term}}, target, like, options);
}

Assessment reassess(const Oracle& oracle, const Assessment& earlier, const Target& target,
                    RowView like, const QueryOptions& options) {
  validate_target(oracle, target);
  Allowance allowance(options);
  const auto part = [&] {
    QueryOptions rest = allowance.part(1);
    rest.progress = options.progress;
    return rest;
  };
  const Term& term = earlier.verdict.term;
  Assessment found;
  const auto* interval = std::get_if<Interval>(&target);
  if (interval == nullptr) {
    const Theory& theory = oracle.compiled().theory;
    Verdict& verdict = found.verdict = check(oracle, term, target, part());
    allowance.charge(verdict.statistics);
    if (verdict.witness)
      verdict.witness = theory.row_of(theory.point_of(*verdict.witness), verdict.term, like);
  }
  if (interval != nullptr || oracle.model().outputs() == 1) {
    const bool is_known = earlier.range && earlier.range->exact;
    const Range& reached =
        found.range.emplace(is_known ? *earlier.range : range(oracle, term, like, part()));
    if (!is_known) allowance.charge(reached.statistics);
    if (interval != nullptr) found.verdict = verdict_from(reached, *interval);
  }
  set_stop(found, allowance.stop());
  found.statistics = allowance.statistics();
  return found;
}

std::vector<Drop> rank_drops(const Oracle& oracle, const Term& term, const Target& target,
                             RowView like, const QueryOptions& options) {
  const Term all = oracle.compiled().theory.simplify(term);
  Allowance allowance(options);
  std::vector<Drop> drops;
  for (const Condition& condition : all) {
    Term rest = all;
    std::erase(rest, condition);
    const Stop before = allowance.stop();
    QueryOptions part = allowance.part(1 / static_cast<double>(all.size() - drops.size()));
    part.progress = [&](const Progress& progress) {
      allowance.report((static_cast<double>(drops.size()) + progress.fraction) /
                       static_cast<double>(all.size()));
    };
    Assessment without = assess(oracle, rest, target, like, part);
    allowance.charge(without.statistics);
    set_stop(without, before);
    drops.push_back({condition.feature, std::move(without)});
  }
  std::ranges::stable_sort(drops, {},
                           [&](const Drop& drop) { return loss(oracle, target, drop.without); });
  return drops;
}

}  // namespace bbxp
