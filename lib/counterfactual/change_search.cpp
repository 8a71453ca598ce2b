#include "counterfactual/change_search.hpp"
#include "search/goal.hpp"

#include <algorithm>
#include <utility>

namespace bbxp {
namespace {

/// A node is split once a sweep closes no more than this share of its gap.
constexpr double stall = 0.04;
/// The least sweeps of a node that has yet to find its toll, and of any other.
constexpr int cold_sweeps = 8;
constexpr int warm_sweeps = 2;

/// Shifting allows a gap of twice the range of costs, and no bound starts under minus that range.
Cost greatest_toll(const Requirement& requirement) {
  return std::min(cost_range - requirement.ceiling, cost_range);
}

}  // namespace

ChangeSearch::ChangeSearch(const LeafMasks& masks, const Moves& moves,
                           const Destination& destination, Incumbent& best, Budget& budget)
    : masks_(masks),
      moves_(moves),
      destination_(destination),
      best_(best),
      budget_(budget),
      root_(masks.whole().box),
      restriction_(masks.tuning().instructions),
      shifting_(masks.tuning().instructions),
      tolls_(moves) {
  root_.assign({0, masks.forest().cell_count()}, moves.allowed());
}

void ChangeSearch::guess(Tolls::Measure measure) {
  if (!moves_.find_nearest(root_, nearest_) || best_.offer(nearest_)) return;
  for (const Route& route : destination_.routes()) {
    const Requirement& requirement = route[destination_.worst_missed(route, nearest_)];
    if (!budget_.has_time() || !restrict(masks_.whole(), root_, requirement)) continue;
    tolls_.begin(child_, nearest_, measure, Effort{1, one_scale}.*measure);
    choice_.clear();
    for (const Subproblem::Variable& variable : child_.variables) {
      const bool is_selector = variable.id >= nearest_.size();
      choice_.push_back(is_selector ? 0 : cell_holding(child_, variable, nearest_[variable.id]));
    }
    for (Cost toll = cost_range / 2; toll > 0 && budget_.has_time();) {
      toll = toll > cost_range / 4096 ? toll * 2 / 3 : 0;
      tolls_.charge(toll);
      if (!ascend(child_, requirement.ceiling)) continue;
      best_.offer_overshoot(candidate_);
      if (best_.point()) break;
    }
  }
}

bool ChangeSearch::find_any() {
  any_will_do_ = true;
  const bool is_settled = run(&Effort::changes, {unlimited, unlimited});
  any_will_do_ = false;
  return is_settled;
}

bool ChangeSearch::run(Tolls::Measure measure, Effort limit, std::uint64_t nodes) {
  budget_.count_call();
  measure_ = measure;
  limit_ = limit;
  nodes_left_ = nodes;
  return std::ranges::all_of(destination_.routes(), [&](const Route& route) {
    return search(route, root_, std::vector(route.size(), Legacy{&masks_.whole()}), 0);
  });
}

Effort ChangeSearch::limit() const {
  Effort limit = limit_;
  if (best_.point())
    limit.*measure_ = any_will_do_ ? -1 : std::min(limit.*measure_, best_.effort().*measure_ - 1);
  return limit;
}

bool ChangeSearch::search(const Route& route, Box box, std::vector<Legacy> legacies,
                          std::size_t depth) {
  // A turn searches the first half of the box, and leaves the second for the next turn.
  for (std::size_t last = route.size(); trim(box);) {
    if (nodes_left_-- == 0 || !budget_.spend()) return false;
    const std::size_t index = destination_.worst_missed(route, nearest_);
    const Requirement& requirement = route[index];
    Legacy& legacy = legacies[index];
    if (!restrict(*legacy.problem, box, requirement)) return true;
    // Each requirement's subproblem needs a level of its own.
    if (std::exchange(last, index) != index && levels_.size() < ++depth) levels_.emplace_back();
    Subproblem& problem = levels_[depth - 1];
    std::swap(problem, child_);
    legacy.problem = &problem;

    if (!tighten(problem, requirement, legacy.rate)) return true;
    if (budget_.stop() != Stop::done) return false;
    Box first;
    if (!split(problem, requirement, first, box)) return true;
    tolls_.charge(0);
    if (!search(route, std::move(first), legacies, depth)) return false;
  }
  return true;
}

bool ChangeSearch::trim(Box& box) {
  if (!moves_.find_nearest(box, nearest_)) return false;
  const Effort least = moves_.effort(nearest_);
  // No point of the box takes less effort than the nearest, so if that arrives, the box is done.
  if (!least.within(limit()) || best_.offer(nearest_)) return false;
  slack_ = {limit().changes - least.changes, limit().distance - least.distance};
  for (VariableId id = 0; id < nearest_.size(); ++id) {
    const Distance start = moves_.distance(nearest_[id]);
    const Distance reach = start == 0 && slack_.changes == 0 ? 0 : slack_.distance;
    const CellRange cells = box.hull(masks_.forest().variables[id]);
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (moves_.distance(cell) - start > reach) box.remove(cell);
    }
  }
  return true;
}

bool ChangeSearch::restrict(const Subproblem& parent, const Box& box,
                            const Requirement& requirement) {
  restriction_.begin(parent, box);
  return restriction_.build(child_, &parent == &masks_.whole() ? requirement.weights : Weights());
}

bool ChangeSearch::tighten(Subproblem& problem, const Requirement& requirement, double& rate) {
  delete_distant_leaves(problem, moves_, nearest_, slack_.changes);
  const bool has_limit = limit().*measure_ != unlimited && slack_.*measure_ > 0;
  const auto slack = static_cast<double>(slack_.*measure_);
  const Cost most = has_limit ? greatest_toll(requirement) : 0;
  const bool is_cold = rate == 0 && most > 0;
  tolls_.begin(problem, nearest_, measure_, slack_.*measure_);
  tolls_.charge(is_cold ? most / 16 : static_cast<Cost>(std::min<double>(rate * slack, most)));
  const auto ceiling = [&] { return requirement.ceiling + tolls_.toll(); };

  shifting_.begin(problem, ceiling());
  Cost least_gap = ceiling() - shifting_.bound();
  for (int sweeps = 1; budget_.has_time(); ++sweeps) {
    if (shifting_.bound() <= ceiling()) shifting_.sweep(ceiling(), budget_);
    const Cost gap = ceiling() - shifting_.bound();
    if (gap < 0) return false;
    if (budget_.stop() != Stop::done) break;
    if (sweeps >= (is_cold ? cold_sweeps : warm_sweeps) && least_gap - gap <= stall * least_gap)
      break;
    least_gap = std::min(least_gap, gap);
    if (most > 0) tolls_.charge(tolls_.balance(shifting_.cell_losses(), most));
    shifting_.extrapolate(ceiling(), masks_.tuning().momentum);
  }
  if (budget_.stop() != Stop::done) return true;
  if (most > 0) rate = static_cast<double>(tolls_.toll() + 1) / slack;

  choice_.clear();
  for (const Subproblem::Variable& variable : problem.variables) {
    const Cost* const losses = &shifting_.cell_losses()[variable.first_cell];
    choice_.push_back(std::min_element(losses, losses + variable.cells) - losses);
  }
  if (ascend(problem, requirement.ceiling) &&
      moves_.effort(candidate_).*measure_ < best_.effort().*measure_) {
    best_.offer(candidate_);
  }
  return shifting_.bound() <= requirement.certain + tolls_.toll() ||
         !requirement.rules_out(problem.box);
}

bool ChangeSearch::ascend(const Subproblem& problem, Cost ceiling) {
  Cost cost = ascent_.improve(problem, choice_);
  if (cost > impossible / 2) return false;
  candidate_ = nearest_;
  for (std::size_t index = 0; const Subproblem::Variable& variable : problem.variables) {
    if (variable.id >= candidate_.size()) break;  // The rest are selectors.
    const std::uint32_t cell = variable.first_cell + choice_[index++];
    candidate_[variable.id] = tolls_.nearest_in(cell);
    cost -= tolls_.charged(cell);
  }
  return cost <= ceiling;
}

bool ChangeSearch::split(const Subproblem& problem, const Requirement& requirement, Box& first,
                         Box& second) {
  const Cost gap = requirement.ceiling + tolls_.toll() - shifting_.bound();
  return (limit().changes != unlimited && split_on_change(problem, first, second)) ||
         branching_.split(problem, shifting_, gap, first, second) ||
         split_on_tree(problem.box, first, second);
}

/// Whether a variable changes or not: one that many trees test, and that loses little by changing.
bool ChangeSearch::split_on_change(const Subproblem& problem, Box& first, Box& second) const {
  double best_score = -1;
  CellRange unchanged;
  CellRange all;
  for (const Subproblem::Variable& variable : problem.variables) {
    if (variable.id >= nearest_.size() || moves_.distance(nearest_[variable.id]) > 0) continue;
    const std::uint32_t own =
        variable.first_cell + cell_holding(problem, variable, nearest_[variable.id]);
    Cost elsewhere = impossible;
    for (std::uint32_t cell = variable.first_cell; cell < variable.first_cell + variable.cells;
         ++cell) {
      if (cell != own && problem.cell_costs[cell] != impossible)
        elsewhere = std::min(elsewhere, shifting_.cell_losses()[cell]);
    }
    if (problem.cell_costs[own] == impossible) {
      // The bound has shown that it changes, which leaves less slack for the others.
      first = problem.box;
      second = Box(masks_.forest().cell_count());
      return true;
    }
    if (elsewhere == impossible) continue;
    const Cost reluctance = elsewhere + tolls_.toll() / 16 + 1;
    const double score = variable.views / static_cast<double>(reluctance);
    if (score <= best_score) continue;
    best_score = score;
    unchanged = problem.cells[own];
    all = masks_.forest().variables[variable.id];
  }
  if (all.size() == 0) return false;
  first = second = problem.box;
  first.remove(unchanged);
  second.remove(all);
  second.assign(unchanged, problem.box);
  return true;
}

/// For rows that are too close to call. If it is false, all have the prediction of the nearest.
bool ChangeSearch::split_on_tree(const Box& box, Box& first, Box& second) const {
  const Forest& forest = masks_.forest();
  const std::vector<std::int8_t> all_outputs(destination_.outputs(), 1);
  const Forest::Node* const split = widest_split(forest, all_outputs, box);
  first = second = box;
  if (split == nullptr) {
    // The bound may have removed the nearest point, and the next one has yet to be offered.
    second = Box(forest.cell_count());
    return !std::ranges::all_of(nearest_, [&](Cell cell) { return box.contains(cell); });
  }
  halve(forest, *split, second, first);
  return true;
}

}  // namespace bbxp
