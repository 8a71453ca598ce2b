// G: from the row's own cells to a minimal term.

#include <algorithm>

#include "bbxp/queries.hpp"
#include "queries/generator.hpp"

namespace bbxp {

Explanation explain(const Oracle& oracle, RowView row, const Target& target,
                    const QueryOptions& options) {
  Instance instance(oracle, row, target, options);
  const Theory& theory = instance.theory;
  Budget& budget = instance.budget;
  Generator generator(instance, theory.forest().box_of(instance.row));
  if (options.progress) {
    budget.on_progress([&] {
      options.progress({.fraction = generator.steps() / (2.0 * theory.variable_count()),
                        .statistics = budget.statistics()});
    });
  }

  const Box room = theory.forest().whole_box();
  std::vector<VariableId> order;
  Explanation result{.prediction = instance.prediction, .target = target};
  result.minimal =
      generator.free_variables(room, order) &&
      std::ranges::all_of(order, [&](VariableId id) { return generator.widen(id, room); });
  for (const VariableId id : order) result.order.push_back(theory.variable(id).feature());
  result.term = theory.term_of(generator.box());
  result.stop = result.minimal ? Stop::done : budget.stop();
  result.statistics = budget.statistics();
  return result;
}

}  // namespace bbxp
