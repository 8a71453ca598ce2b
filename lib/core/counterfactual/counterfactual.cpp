#include "bbxp/counterfactual.hpp"

#include <algorithm>

#include "counterfactual/change_search.hpp"
#include "model/arithmetic.hpp"
#include "queries/compiled.hpp"
#include "queries/outputs.hpp"

namespace bbxp {
namespace {

/// Among the rows with the fewest changes, it looks for the nearest for at least this many nodes.
constexpr std::uint64_t nodes_for_ties = 300;

/// Proves ever higher bounds on one measure of effort, until the best counterfactual meets one.
/// This is iterative deepening (Korf, 1985).
/// Each search costs several times the last, so little is lost, and a limit leaves a true bound.
void deepen(ChangeSearch& search, const Incumbent& best, Measure measure, std::int64_t& bound) {
  if (!best.point() && !search.find_any()) return;
  if (!best.point()) bound = unlimited;
  Effort limit{unlimited, unlimited};
  while (bound < best.effort().*measure) {
    const std::int64_t last = best.effort().*measure - 1;
    if (measure == &Effort::changes) {
      limit.changes = bound;
    } else {
      limit.distance = bound < last / 2 ? last / 2 : bound < last / 4 * 3 ? last / 4 * 3 : last;
    }
    if (!search.run(measure, limit)) return;
    bound = std::min(limit.*measure, best.effort().*measure - 1) + 1;
  }
}

}  // namespace

Counterfactual counterfactual(const Oracle& oracle, RowView row, const Target& target,
                              const CounterfactualOptions& wanted, const QueryOptions& options) {
  Budget budget(options);
  const Theory& theory = oracle.compiled().theory;
  const Moves moves(oracle, row, wanted);
  const Destination destination(oracle, target, wanted.leave, theory.forest().whole_box());
  Incumbent best(theory.forest(), moves, destination, wanted.cost, budget);
  ChangeSearch search(oracle.compiled().masks, moves, destination, best, budget, options.threads);

  const bool counts = wanted.cost == CounterfactualOptions::Cost::features;
  const Measure measure = counts ? &Effort::changes : &Effort::distance;
  std::int64_t bound = 0;
  if (options.progress) {
    budget.on_progress([&] {
      options.progress({.fraction = static_cast<double>(bound) /
                                    std::max(static_cast<double>(best.effort().*measure), 1.0),
                        .statistics = budget.statistics()});
    });
  }
  search.guess(measure);
  // The guess begins with the given row, so any other answer changes something.
  if (counts && best.effort().changes > 0) bound = 1;
  deepen(search, best, measure, bound);

  Counterfactual result{.target = target, .leave = wanted.leave};
  result.optimal = bound >= best.effort().*measure;
  if (counts && result.optimal && best.point()) {
    search.improve(&Effort::distance, {bound, unlimited},
                   std::max(nodes_for_ties, budget.statistics().nodes));
  }
  result.bound =
      bound == unlimited ? infinity : static_cast<double>(bound) / (counts ? 1.0 : one_scale);
  if (const std::optional<Point>& point = best.point()) {
    result.witness = moves.row_of(*point);
    for (VariableId id = 0; id < point->size(); ++id) {
      if (moves.distance((*point)[id]) > 0) result.changed.push_back(theory.variable(id).feature());
    }
    result.prediction = quantity_of(oracle).has_rivals(target)
                            ? score_of_class(oracle, *result.witness)
                            : oracle.predict(*result.witness);
    result.distance = static_cast<double>(best.effort().distance) / one_scale;
  }
  result.stop = budget.stop();
  result.statistics = budget.statistics();
  return result;
}

}  // namespace bbxp
