// G: from the row's own cells to a minimal term.

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "bbxp/error.hpp"
#include "bbxp/queries.hpp"
#include "model/arithmetic.hpp"
#include "queries/compiled.hpp"
#include "queries/drop_order.hpp"
#include "queries/escapes.hpp"
#include "queries/outputs.hpp"
#include "queries/scouts.hpp"
#include "search/search.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

/// Grows a box around a row. At every moment, no row of the box leaves the target.
///
/// Whether a cell can join depends only on the other variables, and once it cannot it never will,
/// since the box only grows. So one turn for each variable makes the term minimal, and the result
/// depends on the order alone.
class Generator {
 public:
  Generator(const Oracle& oracle, const Point& row, Escapes& escapes, const QueryOptions& options)
      : theory_(oracle.compiled().theory),
        row_(row),
        escapes_(escapes),
        options_(options),
        budget_(options),
        search_(oracle.compiled().masks),
        box_(theory_.forest().box_of(row)),
        closed_(theory_.forest().cell_count()),
        scouts_(oracle.compiled().masks, escapes, row) {
    if (!options.progress) return;
    budget_.on_progress([this] {
      options_.progress(
          {.fraction = steps_ / (2.0 * row_.size()), .statistics = budget_.statistics()});
    });
  }

  void run(Explanation& result) {
    std::vector<VariableId> order;
    result.minimal = free_variables(order) &&
                     std::ranges::all_of(order, [&](VariableId id) { return widen(id); });
    for (const VariableId id : order) result.order.push_back(theory_.variable(id).feature());
    result.term = theory_.term_of(box_);
    result.stop = result.minimal ? Stop::done : budget_.stop();
    result.statistics = budget_.statistics();
  }

 private:
  /// Searches the variable's cells that are not in the box or known to hold a witness, and leaves
  /// in `trial_` the ones in which it found none. False if the budget ran out.
  bool search_slab(VariableId id, bool whole_slab) {
    const CellRange cells = theory_.variable(id).cells();
    // A missing value has no place in the order, so from there each cell stands alone.
    const CellRange ordered = theory_.variable(id).ordered_cells();
    slab_.reset(id, cells, row_[id] < ordered.end ? ordered : CellRange{cells.first, cells.first},
                row_[id]);
    if (box_.count(cells) == cells.size()) return true;
    if (!budget_.has_time()) return false;
    trial_ = box_;
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (closed_.contains(cell)) slab_.close(cell);
      box_.contains(cell) ? trial_.remove(cell) : trial_.add(cell);
    }
    if (!slab_.narrow(trial_)) return true;
    const std::span<Goal* const> goals = escapes_.aim(trial_, &slab_, whole_slab);
    scouts_.close_cells(slab_, trial_);
    const bool decided = !slab_.narrow(trial_) || (!whole_slab && slab_.closings() > 0);
    if (!decided && !search_.run(goals, trial_, budget_, options_.threads)) return false;
    slab_.narrow(trial_);
    return true;
  }

  bool free_variables(std::vector<VariableId>& order) {
    std::optional<DropOrder> automatic;
    if (options_.order == QueryOptions::Order::automatic)
      automatic.emplace(theory_.forest(), row_, escapes_.goals());
    while (order.size() < row_.size()) {
      const VariableId id = order.emplace_back(automatic ? automatic->next() : order.size());
      if (!try_to_free(id)) return false;
      if (automatic && slab_.closings() == 0) automatic->set_free(id);
    }
    return true;
  }

  bool try_to_free(VariableId id) {
    const CellRange cells = theory_.variable(id).cells();
    if (!search_slab(id, false)) return false;
    if (slab_.closings() == 0) box_.add(cells);
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (!slab_.is_open(cell)) closed_.add(cell);
    }
    scouts_.advance(box_);
    ++steps_;
    return true;
  }

  bool widen(VariableId id) {
    const CellRange cells = theory_.variable(id).cells();
    const CellRange ordered = theory_.variable(id).ordered_cells();
    if (!search_slab(id, true)) return false;
    if (slab_.closings() > 0) {
      if (row_[id] >= ordered.end) {
        // A condition has one pair of bounds, so only the first run of cells can join.
        Cell end = trial_.first_in(ordered);
        while (end < ordered.end && trial_.contains(end)) ++end;
        trial_.remove(CellRange{end, ordered.end});
      }
      for (Cell cell = cells.first; cell < cells.end; ++cell) {
        if (trial_.contains(cell)) box_.add(cell);
      }
    }
    scouts_.advance(box_);
    ++steps_;
    return true;
  }

  const Theory& theory_;
  const Point& row_;
  Escapes& escapes_;
  const QueryOptions& options_;
  Budget budget_;
  Search search_;
  Slab slab_;
  Box box_;
  Box trial_;
  Box closed_;  // Cells that can never join.
  Scouts scouts_;
  std::size_t steps_ = 0;
};

double prediction_of(const Oracle& oracle, RowView row, const Point& point, const Target& target) {
  const Class* const label = std::get_if<Class>(&target);
  if (label == nullptr || oracle.model().outputs() == 1) {
    const std::size_t output = chosen_output(oracle);
    return prediction_of_sum(oracle, output, sum_at(oracle, output, point));
  }
  const Prediction prediction = oracle.model().predict(row);
  const bool has_values = prediction.values.size() == prediction.margins.size();
  return (has_values && !oracle.options().margin ? prediction.values
                                                 : prediction.margins)[label->index];
}

[[noreturn]] void fail_outside(const Oracle& oracle, RowView row, const Target& target) {
  if (const auto* interval = std::get_if<Interval>(&target)) {
    throw Error(fmt::format("the row's prediction, {}, is not in the interval [{}, {}]",
                            oracle.predict(row), interval->lo, interval->hi),
                "Give an interval that holds it: --tolerance and --cutoff always do.");
  }
  const std::vector<std::string>& labels = oracle.model().ensemble().classes.labels;
  throw Error(fmt::format("the row's class is {}, not {}",
                          cite(labels[*oracle.model().predict(row).class_index]),
                          cite(labels[std::get<Class>(target).index])));
}

}  // namespace

Explanation explain(const Oracle& oracle, RowView row, const Target& target,
                    const QueryOptions& options) {
  Escapes escapes(oracle, target);
  const Point point = oracle.compiled().theory.point_of(row);
  Generator generator(oracle, point, escapes, options);
  if (escapes.leaves_target(point)) fail_outside(oracle, row, target);
  Explanation result{.prediction = prediction_of(oracle, row, point, target), .target = target};
  generator.run(result);
  return result;
}

}  // namespace bbxp
