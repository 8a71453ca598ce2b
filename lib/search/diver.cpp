#include "search/diver.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace bbxp {
namespace {

/// Drops the cells that the slab has closed, and says whether any is left.
bool follow_slab(Subproblem& problem, const Slab* slab) {
  if (slab == nullptr) return true;
  if (!slab->narrow(problem.box)) return false;
  if (const Subproblem::Variable* variable = problem.find(slab->variable())) {
    for (std::uint32_t cell = variable->first_cell; cell < variable->first_cell + variable->cells;
         ++cell) {
      if (!problem.box.meets(problem.cells[cell])) problem.cell_costs[cell] = impossible;
    }
  }
  return true;
}

}  // namespace

Diver::Diver(const LeafMasks& masks)
    : masks_(masks),
      restriction_(masks.tuning().instructions),
      shifting_(masks.tuning().instructions),
      row_finder_(masks.forest()),
      components_(masks),
      rescaling_(masks) {}

bool Diver::tighten(Subproblem& problem, Cost& bound, Start start, const Context& context) {
  const Tuning& tuning = masks_.tuning();
  Goal& goal = context.goal;
  const bool ascend =
      tuning.ascent && (start != Start::warm || problem.trees.empty() || nodes_ % 3 == 0);
  bool row_taken = false;
  const auto finds_row = [&] {
    // Once the bound has met the row that was taken, ascent would only find that row again.
    if (!ascend || (row_taken && bound > goal.certain())) return false;
    return row_taken = row_finder_.find(problem, shifting_.cell_losses(), goal);
  };
  // Most roots are small, and cheaper to split than to sweep for long.
  const double stall = start == Start::root ? 2 * tuning.stall : tuning.stall;
  const int least_sweeps = problem.trees.empty() ? 1 : start == Start::cold ? 7 : 2;

  shifting_.begin(problem, goal.ceiling());
  Cost before = std::max(bound, shifting_.bound());
  for (int sweeps = 1; context.budget.has_time(); ++sweeps) {
    if (!follow_slab(problem, goal.slab())) return false;
    const Cost ceiling = goal.ceiling();
    // A root has no shifts to start from, so its first sweep says nothing of their direction.
    const bool has_direction = start == Start::root ? sweeps > 1 && sweeps % 2 == 1 : sweeps > 1;
    if (has_direction && shifting_.bound() <= ceiling)
      shifting_.extrapolate(ceiling, tuning.momentum);
    if (shifting_.bound() <= ceiling) shifting_.sweep(ceiling, context.budget);
    bound = std::max(bound, shifting_.bound());
    if (bound > ceiling) return false;
    if (context.budget.stop() != Stop::done) break;

    const Cost gain = shifting_.bound() - before;
    const bool stalled =
        sweeps >= least_sweeps && (problem.trees.empty() || gain <= stall * (ceiling - before));
    const bool needs_a_row = sweeps == 1 && start == Start::root && goal.slab() == nullptr;
    before = shifting_.bound();
    if ((stalled || needs_a_row) && !finds_row() && stalled) break;
  }
  return true;
}

Diver::Outcome Diver::visit(Subproblem& problem, Cost& bound, Box& second, Start start,
                            const Context& context) {
  Goal& goal = context.goal;
  Budget& budget = context.budget;
  ++nodes_;
  if (!budget.spend()) return Outcome::stopped;
  if (!tighten(problem, bound, start, context)) return Outcome::closed;
  if (budget.stop() != Stop::done) return Outcome::stopped;
  const auto after = [](bool finished) { return finished ? Outcome::closed : Outcome::stopped; };
  if (bound > goal.certain()) {
    if (goal.rules_out(problem.box)) return Outcome::closed;
    const auto finished =
        start == Start::root ? std::nullopt : rescaling_.search(problem, goal, budget);
    if (finished) return after(*finished);
  }
  if (!problem.trees.empty()) {
    if (components_.narrow(problem, goal, budget, first_)) return Outcome::narrowed;
    const Cost gap = std::max<Cost>(goal.ceiling() - bound, 0);
    if (branching_.split(problem, shifting_, gap, first_, second)) return Outcome::split;
  }
  if (start != Start::root) return after(goal.settle(masks_.forest(), problem.box, bound, budget));
  // Settling can take long, so every goal's root is bounded first.
  first_ = problem.box;
  return Outcome::narrowed;
}

bool Diver::search_alone(Subproblem& root, Goal& goal, Budget& budget, std::uint64_t nodes) {
  Frontier frontier;
  frontier.reset(std::array{&goal});
  const Context context{goal, budget, frontier};
  const std::uint64_t before = nodes_;
  open_root(root, 0, context);
  while (const std::optional<OpenNode> node = frontier.take()) {
    if (nodes_ - before >= nodes || !budget.has_time()) return false;
    frontier.finish(*node, dive(root, *node, context));
  }
  return true;
}

void Diver::open_root(Subproblem& root, std::size_t goal, const Context& context) {
  components_.reset();
  rescaling_.reset();
  Cost bound = -cost_range;
  Box second;
  const Outcome outcome = visit(root, bound, second, Start::root, context);
  if (outcome == Outcome::closed) return;
  context.frontier.push({goal, bound, outcome == Outcome::stopped ? root.box : first_});
  if (outcome == Outcome::split) context.frontier.push({goal, bound, std::move(second)});
}

std::uint64_t Diver::dive(const Subproblem& root, const OpenNode& start, const Context& context) {
  const auto hand_over = [&](Cost bound, const Box& box) {
    context.frontier.push({start.goal, bound, box, true});
  };
  // Dives get longer as the frontier fills, so that its memory stays small.
  const std::uint64_t last_node = nodes_ + (masks_.tuning().dive_nodes << std::min<std::size_t>(
                                                context.frontier.size() / 512, 40));
  const std::size_t largest_kept = masks_.tuning().largest_kept;
  const Slab* const slab = context.goal.slab();
  std::uint64_t work = 0;
  // The levels from `top` up to `depth` each have a half left to search.
  std::size_t top = 0;
  std::size_t depth = 0;
  const Subproblem* parent = &root;
  Cost bound = start.bound;
  first_ = start.box;

  for (Start how = start.is_deep ? Start::cold : Start::warm;; how = Start::warm) {
    if (levels_.size() == depth) levels_.emplace_back();
    Level& level = levels_[depth];
    const bool has_nodes_left = nodes_ < last_node;
    // A box that fails one of the tests below is closed without a visit.
    Outcome outcome = has_nodes_left ? Outcome::closed : Outcome::stopped;
    if (has_nodes_left && bound <= context.goal.ceiling() &&
        (slab == nullptr || slab->narrow(first_))) {
      work += parent->segment_count + 1;
      restriction_.begin(*parent, first_);
      if (restriction_.build(child_)) {
        // Large buffers stay where they are, or in time every level would have some.
        if (child_.masks.capacity() > largest_kept) {
          level.problem = child_;
        } else {
          std::swap(child_, level.problem);
        }
        outcome = visit(level.problem, bound, level.second, how, context);
        if (outcome == Outcome::stopped) first_ = level.problem.box;
      }
    }

    parent = &level.problem;
    if (outcome == Outcome::split && level.problem.masks.size() > largest_kept) {
      // Too large to keep. The helpers hear of the work, and find the second half in the frontier.
      hand_over(bound, level.second);
      if (context.helpers != nullptr) context.helpers->want_a_node(level.problem.segment_count);
    } else if (outcome == Outcome::split) {
      level.bound = bound;
      ++depth;
      if (context.helpers != nullptr && context.helpers->want_a_node(level.problem.segment_count)) {
        hand_over(levels_[top].bound, levels_[top].second);
        ++top;
        context.helpers->call();
      }
    } else if (outcome == Outcome::stopped) {
      hand_over(bound, first_);
      for (; top < depth; ++top) hand_over(levels_[top].bound, levels_[top].second);
      return work;
    } else if (outcome == Outcome::closed) {
      if (depth == top) return work;
      const Level& above = levels_[--depth];
      parent = &above.problem;
      bound = above.bound;
      first_ = above.second;
    }
  }
}

}  // namespace bbxp
