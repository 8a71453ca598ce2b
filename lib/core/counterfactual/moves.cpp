#include "counterfactual/moves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bbxp/error.hpp"
#include "counterfactual/spacing.hpp"
#include "model/arithmetic.hpp"
#include "queries/compiled.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

/// No move counts for more, so that the moves of millions of features still add up.
constexpr Distance furthest = 1000 * one_scale;

std::vector<double> checked_scales(const Oracle& oracle, const std::vector<double>& given) {
  if (given.empty()) return scales(oracle);
  const std::size_t features = oracle.model().features().size();
  if (given.size() != features)
    throw Error(fmt::format("there are {} scales for {} features", given.size(), features));
  if (!std::ranges::all_of(given, [](double scale) { return scale > 0 && scale < infinity; }))
    throw Error("every scale must be a number above 0");
  return given;
}

Distance distance_between(double from, double to, double scale) {
  const double units = std::round(std::abs(to - from) / scale * one_scale);
  return static_cast<Distance>(std::clamp<double>(units, 1, furthest));
}

}  // namespace

Moves::Moves(const Oracle& oracle, RowView row, const CounterfactualOptions& wanted)
    : theory_(oracle.compiled().theory),
      row_(row.begin(), row.end()),
      allowed_(theory_.forest().cell_count()),
      values_(theory_.forest().cell_count()),
      distances_(theory_.forest().cell_count()) {
  const Point own = theory_.point_of(row);
  const std::vector<double> spans = checked_scales(oracle, wanted.scales);
  const std::vector<Freedom> all = freedoms(theory_, wanted);
  for (VariableId id = 0; id < own.size(); ++id) {
    const Variable& variable = theory_.variable(id);
    const Freedom& freedom = all[id];
    const double value = variable.value_in(row).value();
    const bool is_free = freedom.up && freedom.down;
    if (variable.grid() != nullptr) {
      add_numbers(variable, freedom, spans[variable.feature()]);
    } else if (is_free) {
      add_categories(variable, freedom.condition);
    }
    if (is_free && freedom.condition.missing && !wanted.no_missing) add_missing(variable);
    if (satisfies(freedom.condition, value)) allow(own[id], value, 0);
  }
}

void Moves::validate(const Oracle& oracle, const CounterfactualOptions& wanted) {
  freedoms(oracle.compiled().theory, wanted);
}

std::vector<Moves::Freedom> Moves::freedoms(const Theory& theory,
                                            const CounterfactualOptions& wanted) {
  std::vector<Freedom> all(theory.variable_count());
  const Term where = theory.simplify(wanted.where);
  theory.require_satisfiable(where);
  for (const Condition& condition : where)
    all[theory.variable_of(condition.feature)].condition = condition;
  const auto ordered = [&](std::size_t feature) -> Freedom& {
    const VariableId id = theory.variable_of(feature);
    if (theory.variable(id).grid() != nullptr) return all[id];
    throw Error(cite(theory.features()[feature].name) + " is categorical, so it has no up or down",
                "Keep it, or list the categories that it may take in a condition.");
  };
  for (const std::size_t feature : wanted.only_up) ordered(feature).down = false;
  for (const std::size_t feature : wanted.only_down) ordered(feature).up = false;
  for (const std::size_t feature : wanted.keep) {
    Freedom& freedom = all[theory.variable_of(feature)];
    freedom.up = freedom.down = false;
  }
  return all;
}

void Moves::add_numbers(const Variable& variable, const Freedom& freedom, double scale) {
  const std::optional<Interval> limits = variable.grid()->within(freedom.condition);
  if (!limits) return;
  const double own = row_[variable.feature()];
  const double input = variable.value_in(row_).value();
  const std::vector<Interval> cells = values_by_cell(variable, theory_.forest());
  const TypedNumbers typed(theory_.model(), variable, cells, own);
  for (Cell cell = variable.ordered_cells().first; const Interval whole : cells) {
    const Interval values{std::max(whole.lo, limits->lo), std::min(whole.hi, limits->hi)};
    const int sign = input < values.lo ? 1 : -1;
    if (values.lo > values.hi || values.contains(input)) {
      // There is nothing to move to.
    } else if (std::isnan(input)) {
      if (freedom.up && freedom.down) allow(cell, variable.grid()->plain_number(values), one_scale);
    } else if (sign > 0 ? freedom.up : freedom.down) {
      const double value = typed.first_in(values, sign);
      allow(cell, value, distance_between(own, value, scale));
    }
    ++cell;
  }
}

void Moves::add_categories(const Variable& variable, const Condition& condition) {
  Condition present = condition;
  present.missing = false;
  Box box(theory_.forest().cell_count());
  variable.add_cells(present, box);
  const std::size_t labels = theory_.features()[variable.feature()].labels.size();
  Row row = row_;
  for (Cell cell = variable.cells().first; cell < variable.cells().end; ++cell) {
    if (!box.contains(cell)) continue;
    variable.write_value(cell, present, row);
    const double code = variable.value_in(row).value();
    const bool is_unseen = labels > 0 && !(code >= 0 && code < static_cast<double>(labels));
    allow(cell, code, is_unseen ? 2 * one_scale : one_scale);
  }
}

/// A missing value is the last resort: it is further than any plain value.
void Moves::add_missing(const Variable& variable) {
  const std::optional<Cell> missing = variable.missing_cell();
  const auto is_plain = [&](Cell cell) {
    return allowed_.contains(cell) && std::abs(values_[cell]) < far_out;
  };
  if (!missing || is_plain(*missing)) return;
  Distance distance = one_scale;
  for (Cell cell = variable.ordered_cells().first; cell < variable.ordered_cells().end; ++cell) {
    if (is_plain(cell)) distance = std::max(distance, distances_[cell]);
  }
  allow(*missing, missing_value, distance + one_scale);
}

void Moves::allow(Cell cell, double value, Distance distance) {
  allowed_.add(cell);
  values_[cell] = value;
  distances_[cell] = distance;
}

Effort Moves::effort(const Point& point) const {
  Effort effort;
  for (const Cell cell : point) {
    effort.changes += distances_[cell] > 0 ? 1 : 0;
    effort.distance += distances_[cell];
  }
  return effort;
}

Cell Moves::nearest(CellRange cells, const Box& box) const {
  const CellRange hull = box.hull(cells);
  Cell best = hull.size() > 0 ? hull.first : cells.end;
  for (Cell cell = hull.first + 1; cell < hull.end; ++cell) {
    if (distances_[cell] < distances_[best] && box.contains(cell)) best = cell;
  }
  return best;
}

bool Moves::find_nearest(const Box& box, Point& point) const {
  point.clear();
  for (const CellRange cells : theory_.forest().variables) {
    if (point.emplace_back(nearest(cells, box)) == cells.end) return false;
  }
  return true;
}

Row Moves::row_of(const Point& point) const {
  Row row = row_;
  for (VariableId id = 0; id < point.size(); ++id) {
    const Cell cell = point[id];
    if (distances_[cell] == 0) continue;
    const Variable& variable = theory_.variable(id);
    if (variable.feature() < row.size()) {
      row[variable.feature()] = values_[cell];
    } else {
      const Code level = static_cast<Code>(values_[cell]);  // Of a one-hot group.
      variable.write_value(cell, {.kind = Condition::Kind::in, .categories = {level}}, row);
    }
  }
  return row;
}

}  // namespace bbxp
