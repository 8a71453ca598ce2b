#include "search/diver.hpp"

#include <algorithm>
#include <utility>

#include "search/settle.hpp"

namespace bbxp {
namespace {

const Subproblem::Variable* find_variable(const Subproblem& problem, VariableId id) {
  const auto found = std::ranges::lower_bound(problem.variables, id, {}, &Subproblem::Variable::id);
  return found != problem.variables.end() && found->id == id ? &*found : nullptr;
}

/// Drops the cells that the slab has closed, and says whether any is left.
bool follow_slab(Subproblem& problem, const Slab* slab) {
  if (slab == nullptr) return true;
  if (!slab->narrow(problem.box)) return false;
  if (const auto* variable = find_variable(problem, slab->variable())) {
    for (std::uint32_t cell = variable->first_cell; cell < variable->first_cell + variable->cells;
         ++cell) {
      if (!problem.box.meets(problem.cells[cell])) problem.cell_costs[cell] = impossible;
    }
  }
  return true;
}

void close_cells(Slab& slab, const Box& box, CellRange cells) {
  for (Cell cell = cells.first; cell < cells.end; ++cell) {
    if (box.contains(cell)) slab.close(cell);
  }
}

}  // namespace

bool Diver::look_for_rows(const Subproblem& problem, Goal& goal) {
  choice_.clear();
  for (const Subproblem::Variable& variable : problem.variables) {
    const Cost* const losses = &bound_.cell_losses()[variable.first_cell];
    choice_.push_back(std::min_element(losses, losses + variable.cells) - losses);
  }
  const Cost cost = ascent_.improve(problem, choice_);
  if (cost > goal.ceiling()) return false;

  const Forest& forest = masks_.forest();
  forest.first_point(problem.box, point_);
  for (std::size_t index = 0; index < choice_.size(); ++index) {
    const Subproblem::Variable& variable = problem.variables[index];
    if (variable.id >= point_.size()) break;
    point_[variable.id] = problem.box.first_in(problem.cells[variable.first_cell + choice_[index]]);
  }
  if (!goal.offer(point_)) return false;

  // The same row, moved along the slab, is often a witness in many more of its cells.
  Slab* const slab = goal.slab();
  const Cost room = goal.certain() - cost;
  if (slab == nullptr || room < 0) return true;
  if (const auto* variable = find_variable(problem, slab->variable())) {
    for (std::uint32_t cell = variable->first_cell; cell < variable->first_cell + variable->cells;
         ++cell) {
      if (ascent_.extra_cost(cell) <= room) close_cells(*slab, problem.box, problem.cells[cell]);
    }
  } else {
    close_cells(*slab, problem.box, forest.variables[slab->variable()]);
  }
  return true;
}

Diver::Outcome Diver::visit(Subproblem& problem, Cost& bound, Box& second, bool explore,
                            const Context& context) {
  Goal& goal = context.goal;
  if (!context.budget.spend()) return Outcome::stopped;
  explore = (explore || problem.trees.empty()) && masks_.tuning().ascent;
  Cost ceiling = 0;
  do {
    if (!follow_slab(problem, goal.slab())) return Outcome::closed;
    ceiling = goal.ceiling();
    bound = std::max(bound, bound_.tighten(problem, ceiling));
    if (bound > ceiling) return Outcome::closed;
  } while (explore && look_for_rows(problem, goal));

  if (bound > goal.certain() && goal.rules_out(problem.box)) return Outcome::closed;
  if (!problem.trees.empty() &&
      branching_.split(problem, bound_, ceiling - bound, first_, second)) {
    return Outcome::split;
  }
  return settle(masks_.forest(), goal, problem.box, context.budget) ? Outcome::closed
                                                                    : Outcome::stopped;
}

void Diver::open_root(Subproblem& root, std::size_t goal, const Context& context) {
  Cost bound = -cost_range;
  Box second;
  const Outcome outcome = visit(root, bound, second, true, context);
  if (outcome == Outcome::stopped) context.frontier.push({goal, bound, root.box});
  if (outcome != Outcome::split) return;
  context.frontier.push({goal, bound, first_});
  context.frontier.push({goal, bound, std::move(second)});
}

std::uint64_t Diver::dive(const Subproblem& root, const OpenNode& start, const Context& context) {
  // Dives get longer as the frontier fills, so that its memory stays small.
  const std::uint64_t allowed = masks_.tuning().dive_nodes
                                << std::min<std::size_t>(context.frontier.size() / 512, 40);
  const auto hand_over = [&](Cost bound, const Box& box) {
    context.frontier.push({start.goal, bound, box});
  };
  std::uint64_t work = 0;
  std::size_t handed_over = 0;  // The levels before this one, and
  std::size_t depth = 0;        // from this one on, have nothing left to search.
  const Subproblem* parent = &root;
  Cost bound = start.bound;
  first_ = start.box;

  for (std::uint64_t nodes = 0;; ++nodes) {
    while (levels_.size() < depth + 2) levels_.emplace_back();
    Level& level = levels_[depth];
    Outcome outcome = nodes < allowed ? Outcome::closed : Outcome::stopped;
    const Slab* const slab = context.goal.slab();
    if (outcome == Outcome::closed && bound <= context.goal.ceiling() &&
        (slab == nullptr || slab->narrow(first_))) {
      work += parent->segments.size() + 1;
      restriction_.begin(*parent, first_);
      Subproblem& child = levels_[depth + 1].problem;
      if (restriction_.build(child)) {
        std::swap(child, level.problem);
        outcome = visit(level.problem, bound, level.second, nodes == 0, context);
      }
    }

    if (outcome == Outcome::stopped) {
      hand_over(bound, first_);
      for (; handed_over < depth; ++handed_over)
        hand_over(levels_[handed_over].bound, levels_[handed_over].second);
      return work;
    }
    if (outcome == Outcome::split) {
      level.bound = bound;
      parent = &levels_[depth++].problem;
      if (context.help_is_idle()) {
        hand_over(levels_[handed_over].bound, levels_[handed_over].second);
        ++handed_over;
        context.call_help();
      }
    } else {
      if (depth == handed_over) return work;
      const Level& above = levels_[--depth];
      parent = &above.problem;
      bound = above.bound;
      first_ = above.second;
    }
  }
}

}  // namespace bbxp
