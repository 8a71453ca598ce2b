#include "search/components.hpp"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <utility>

#include "search/diver.hpp"

namespace bbxp {
namespace {

constexpr std::uint32_t no_component = -1;

/// Every row of a component that is within the noise of its cheapest.
class BestRows final : public Goal {
 public:
  explicit BestRows(Cost noise) : noise_(noise) {}

  [[nodiscard]] Weights weights() const override { return {}; }
  [[nodiscard]] Cost ceiling() const override { return std::min(least_ + noise_, cost_range); }
  [[nodiscard]] Cost certain() const override { return cost_range; }
  [[nodiscard]] Cost noise() const override { return noise_; }
  [[nodiscard]] bool rules_out(const Box& /*box*/) const override { return false; }

  bool offer(const Point& point, Cost cost) override {
    if (cost >= least_) return false;
    least_ = cost;
    cheapest_ = point;
    std::erase_if(boxes_, [&](const auto& box) { return box.first > ceiling(); });
    return true;
  }

  bool settle(const Forest& /*forest*/, const Box& box, Cost bound, Budget& /*budget*/) override {
    boxes_.emplace_back(bound, box);
    return true;
  }

  [[nodiscard]] bool uses(VariableId id, Cell cell) const {
    return (!cheapest_.empty() && cheapest_[id] == cell) ||
           std::ranges::any_of(boxes_, [&](const auto& box) { return box.second.contains(cell); });
  }

 private:
  Cost noise_;
  Cost least_ = impossible;
  Point cheapest_;
  std::vector<std::pair<Cost, Box>> boxes_;
};

}  // namespace

Components::Components(const LeafMasks& masks)
    : masks_(masks), restriction_(masks.tuning().instructions) {
  reset();
}

Components::~Components() = default;

void Components::reset() {
  at_root_ = true;
  pause_ = 0;
  allowance_ = 1024;
}

std::uint32_t Components::find(const Subproblem& problem) {
  const std::uint32_t count = problem.variables.size();
  boost::disjoint_sets_with_storage<> sets(count);
  of_tree_.assign(problem.trees.size(), no_component);
  for (std::uint32_t index = 0; index < count; ++index) {
    for (const Subproblem::View& view : problem.views_of(problem.variables[index])) {
      const std::uint32_t before = std::exchange(of_tree_[view.tree], index);
      if (before != no_component) sets.union_set(before, index);
    }
  }
  std::uint32_t components = 0;
  of_variable_.assign(count, no_component);
  for (std::uint32_t& tree : of_tree_) {
    std::uint32_t& number = of_variable_[sets.find_set(tree)];
    if (number == no_component) number = components++;
    tree = number;
  }
  for (std::uint32_t index = 0; index < count; ++index)
    of_variable_[index] = of_variable_[sets.find_set(index)];
  return components;
}

bool Components::narrow(Subproblem& problem, const Goal& goal, Budget& budget, Box& box) {
  if (pause_ > 0) {
    --pause_;
    return false;
  }
  const std::uint64_t pause = masks_.tuning().component_pause;
  const bool at_root = std::exchange(at_root_, false);
  pause_ = at_root ? pause : pause / 4;
  // A search that ends soon is not worth splitting for a few trees.
  const std::uint64_t least_trees = at_root ? pause / 4 : 0;
  const std::uint32_t count = find(problem);
  if (count < 2 || goal.noise() >= cost_range) return false;

  // The main search keeps the component of the slab, whose every cell matters, or else the largest.
  std::vector<std::uint32_t> sizes(count);
  for (const std::uint32_t component : of_tree_) ++sizes[component];
  std::uint32_t kept = std::ranges::max_element(sizes) - sizes.begin();
  if (const auto* slab = goal.slab() != nullptr ? problem.find(goal.slab()->variable()) : nullptr) {
    const std::uint32_t component = of_variable_[slab - problem.variables.data()];
    if (component != no_component) kept = component;
  }

  box = problem.box;
  bool narrowed = false;
  for (std::uint32_t component = 0; component < count && budget.has_time(); ++component) {
    if (component == kept || sizes[component] < least_trees) continue;
    narrowed |= narrow_one(problem, component, goal.noise(), budget, box);
  }
  return narrowed;
}

bool Components::narrow_one(Subproblem& problem, std::uint32_t component, Cost noise,
                            Budget& budget, Box& box) {
  // The component as a subproblem: the other trees weigh nothing, and the other variables stand
  // still.
  Box alone = problem.box;
  for (std::uint32_t index = 0; index < problem.variables.size(); ++index) {
    const CellRange cells = problem.span_of(problem.variables[index]);
    if (of_variable_[index] != component)
      alone.remove(CellRange{alone.first_in(cells) + 1, cells.end});
  }
  for (std::size_t tree = 0; tree < of_tree_.size(); ++tree)
    problem.trees[tree].output = of_tree_[tree] == component ? 1 : 0;
  restriction_.begin(problem, alone);
  if (!restriction_.build(part_, std::array<std::int8_t, 2>{0, 1})) return false;
  part_.constant = 0;

  BestRows best(noise);
  if (!diver_) diver_ = std::make_unique<Diver>(masks_);
  if (!diver_->search_alone(part_, best, budget, allowance_)) {
    pause_ += allowance_;
    allowance_ *= 2;
    return false;
  }

  bool narrowed = false;
  for (std::uint32_t index = 0; index < problem.variables.size(); ++index) {
    const Subproblem::Variable& variable = problem.variables[index];
    if (of_variable_[index] != component || variable.id >= masks_.forest().variables.size())
      continue;
    const CellRange cells = problem.span_of(variable);
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      if (!box.contains(cell) || best.uses(variable.id, cell)) continue;
      box.remove(cell);
      narrowed = true;
    }
  }
  if (!narrowed) pause_ += 2 * masks_.tuning().component_pause;
  return narrowed;
}

}  // namespace bbxp
