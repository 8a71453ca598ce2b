// The oracle's own question: can the prediction leave the target under a term?

#include <algorithm>
#include <optional>

#include "queries/escapes.hpp"
#include "queries/workbench.hpp"

namespace bbxp {
namespace {

/// Reports how much of the first gap between the bounds and the ceilings is closed.
class GapMeter {
 public:
  double fraction(const Search& search, std::span<Goal* const> goals) {
    Cost gap = 0;
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
      const Cost bound = search.bound(goal);
      if (bound == -cost_range) return 0;
      gap += std::max<Cost>(goals[goal]->ceiling() - bound, 0);
    }
    widest_ = std::max(widest_, gap);
    return 1 - static_cast<double>(gap) / static_cast<double>(widest_);
  }

 private:
  Cost widest_ = 1;
};

}  // namespace

Verdict check(Workbench& bench, const Term& term, const Target& target,
              const QueryOptions& options) {
  Budget budget(options);
  const Theory& theory = bench.oracle.compiled().theory;
  Escapes escapes(bench.oracle, target);
  const Box box = theory.box_of(term);
  Verdict verdict{.term = term, .target = target};

  std::optional<Point> witness;
  for (Point& start : bench.starts_in(box)) {
    if (escapes.leaves_target(start)) witness = std::move(start);
  }
  if (!witness) {
    const std::span<Goal* const> goals = escapes.aim(box);
    if (options.progress) {
      budget.on_progress([&, meter = GapMeter()]() mutable {
        options.progress(
            {.fraction = meter.fraction(bench.search, goals), .statistics = budget.statistics()});
      });
    }
    if (bench.search.run(goals, box, budget, options.threads)) verdict.holds = true;
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
      if (escapes.witness(goal) != nullptr) witness = *escapes.witness(goal);
    }
  }
  if (witness) {
    verdict.holds = false;
    verdict.witness = theory.row_of(*witness, term);
    bench.witnesses = {std::move(*witness)};
  }
  if (!verdict.holds.has_value()) verdict.stop = budget.stop();
  verdict.statistics = budget.statistics();
  return verdict;
}

Verdict check(const Oracle& oracle, const Term& term, const Target& target,
              const QueryOptions& options) {
  Workbench bench(oracle);
  return check(bench, oracle.compiled().theory.simplify(term), target, options);
}

}  // namespace bbxp
