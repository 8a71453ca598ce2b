#include "queries/generator.hpp"

#include <fmt/format.h>

#include <utility>

#include "bbxp/error.hpp"
#include "queries/compiled.hpp"
#include "queries/drop_order.hpp"
#include "queries/outputs.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

double prediction_of(const Oracle& oracle, RowView row, const Point& point, const Target& target) {
  const Class* const label = std::get_if<Class>(&target);
  if (label == nullptr || oracle.model().outputs() == 1) {
    const std::size_t output = chosen_output(oracle);
    return prediction_of_sum(oracle, output, sum_at(oracle, output, point));
  }
  return score_of_class(oracle, row, *label);
}

[[noreturn]] void fail_outside(const Oracle& oracle, RowView row, const Target& target) {
  if (const auto* interval = std::get_if<Interval>(&target)) {
    throw Error(fmt::format("the row's prediction, {}, is not in the interval [{}, {}]",
                            oracle.predict(row), interval->lo, interval->hi),
                "Give an interval that holds it: `tolerance` and `cutoff` always do.");
  }
  const std::vector<std::string>& labels = oracle.model().ensemble().classes.labels;
  throw Error(fmt::format("the row's class is {}, not {}",
                          cite(labels[*oracle.model().predict(row).class_index]),
                          cite(labels[std::get<Class>(target).index])));
}

}  // namespace

Instance::Instance(const Oracle& asked, RowView values, const Target& target,
                   const QueryOptions& given)
    : oracle(asked),
      theory(asked.compiled().theory),
      options(given),
      violations(asked, target),
      row(theory.point_of(values)),
      budget(given) {
  if (violations.leaves_target(row)) fail_outside(oracle, values, target);
  prediction = prediction_of(oracle, values, row, target);
}

Generator::Generator(Instance& instance, Box start)
    : instance_(instance),
      theory_(instance.theory),
      search_(instance.oracle.compiled().masks),
      box_(std::move(start)),
      closed_(theory_.forest().cell_count()),
      warm_starts_(instance.oracle.compiled().masks, instance.violations, instance.row) {}

/// Searches the variable's cells that are in the room, and not in the box or known to hold a
/// witness. Leaves in `trial_` the ones in which it found none.
bool Generator::search_extension(VariableId id, const Box& room, bool whole_extension) {
  const CellRange cells = theory_.variable(id).cells();
  // A missing value has no place in the order, so from there each cell stands alone.
  const CellRange ordered = theory_.variable(id).ordered_cells();
  const Cell own = instance_.row[id];
  extension_.reset(id, cells, own < ordered.end ? ordered : CellRange{cells.first, cells.first},
                   own);
  if (!instance_.budget.has_time()) return false;
  trial_ = box_;
  for (Cell cell = cells.first; cell < cells.end; ++cell) {
    if (closed_.contains(cell)) extension_.close(cell);
    room.contains(cell) && !box_.contains(cell) ? trial_.add(cell) : trial_.remove(cell);
  }
  if (!extension_.narrow(trial_)) return true;
  const std::span<Goal* const> goals =
      instance_.violations.aim(trial_, &extension_, whole_extension);
  warm_starts_.close_cells(extension_, trial_);
  const bool decided =
      !extension_.narrow(trial_) || (!whole_extension && extension_.closings() > 0);
  if (!decided && !search_.run(goals, trial_, instance_.budget, instance_.options.threads))
    return false;
  extension_.narrow(trial_);
  for (Cell cell = cells.first; extension_.closings() > 0 && cell < cells.end; ++cell) {
    if (!extension_.is_open(cell)) closed_.add(cell);
  }
  return true;
}

void Generator::end_step() {
  warm_starts_.advance(box_);
  ++steps_;
}

std::optional<bool> Generator::could_free(VariableId id, const Box& room) {
  if (box_.agrees(theory_.variable(id).cells(), room)) return true;
  if (!search_extension(id, room, false)) return {};
  return extension_.closings() == 0;
}

bool Generator::free_variables(const Box& room, std::vector<VariableId>& order) {
  const Forest& forest = theory_.forest();
  std::optional<Forest> in_room;
  std::optional<DropOrder> automatic;
  if (instance_.options.order == QueryOptions::Order::automatic) {
    if (room.count({0, forest.cell_count()}) < forest.cell_count())
      in_room = ForestInBox(forest, room).copy();
    automatic.emplace(in_room ? *in_room : forest, instance_.row, instance_.violations.goals());
    for (VariableId id = 0; id < forest.variables.size(); ++id) {
      if (box_.count(forest.variables[id]) > 1) automatic->set_free(id);
    }
  }
  while (order.size() < forest.variables.size()) {
    const VariableId id = order.emplace_back(automatic ? automatic->next() : order.size());
    const std::optional<bool> is_free = could_free(id, room);
    if (!is_free) return false;
    if (*is_free) box_.assign(forest.variables[id], room);
    if (*is_free && automatic) automatic->set_free(id);
    end_step();
  }
  return true;
}

/// A condition has one pair of bounds. So of the ordered cells in `trial_`, only the run that
/// touches the box's can join or, if the box has none, the first.
void Generator::keep_one_run(CellRange ordered) {
  CellRange run = box_.hull(ordered);
  if (run.size() == 0) run.first = run.end = trial_.first_in(ordered);
  while (run.first > ordered.first && trial_.contains(run.first - 1)) --run.first;
  while (run.end < ordered.end && trial_.contains(run.end)) ++run.end;
  trial_.remove(CellRange{ordered.first, run.first});
  trial_.remove(CellRange{run.end, ordered.end});
}

bool Generator::widen(VariableId id, const Box& room) {
  const CellRange cells = theory_.variable(id).cells();
  const CellRange ordered = theory_.variable(id).ordered_cells();
  if (!box_.agrees(cells, room)) {
    if (!search_extension(id, room, true)) return false;
    if (instance_.row[id] >= ordered.end) keep_one_run(ordered);
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (trial_.contains(cell)) box_.add(cell);
    }
  }
  end_step();
  return true;
}

}  // namespace bbxp
