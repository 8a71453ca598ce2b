#include "search/search.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

namespace bbxp {

Search::Search(const LeafMasks& masks)
    : masks_(masks),
      box_(masks.whole().box),
      restriction_(masks.tuning().instructions),
      worker_(masks),
      scheduler_(masks.tuning(), [this] {
        return [this, worker = std::make_shared<Worker>(masks_)](const OpenNode& node) {
          return dive(*worker, node);
        };
      }) {}

bool Search::run(std::span<Goal* const> goals, const Box& box, Budget& budget, unsigned threads) {
  budget.count_call();
  goals_.assign(goals.begin(), goals.end());
  budget_ = &budget;
  box_.assign({0, masks_.forest().cell_count()}, box);
  if (std::exchange(restricted_before_, true)) {
    restriction_.move_to(box_);
  } else {
    restriction_.begin(masks_.whole(), box_);
  }
  scheduler_.frontier.reset(goals.size(),
                            [this](std::size_t goal) { return goals_[goal]->cutoff(); });
  open_roots();
  scheduler_.run([this](const OpenNode& node) { return dive(worker_, node); }, budget, threads);
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    if (bound(goal) != impossible) return false;
  }
  return true;
}

void Search::open_roots() {
  roots_.resize(std::max(roots_.size(), goals_.size()));
  bool negated = false;
  for (std::size_t& goal = roots_opened_ = 0; goal < goals_.size(); ++goal) {
    Subproblem& root = roots_[goal];
    const bool ready = std::exchange(negated, false);
    const Weights weights = goals_[goal]->weights();
    if (goals_[goal]->cutoff() == Goal::met) continue;
    if (!budget_->has_time()) return;
    if (!ready && !build_root(root, weights)) continue;
    // The two ends of an interval differ only in sign.
    negated = goal + 1 < goals_.size() &&
              std::ranges::equal(weights, goals_[goal + 1]->weights(), {}, std::negate());
    if (negated) Restriction::negate(root, roots_[goal + 1]);
    worker_.open_root(root, goal, {*goals_[goal], *budget_, scheduler_.frontier});
  }
}

bool Search::build_root(Subproblem& root, Weights weights) {
  if (goals_.size() <= 2) return restriction_.build(root, weights);
  // Building takes room for the whole model, which each of many classes should not keep.
  if (!restriction_.build(draft_, weights)) return false;
  root = draft_;
  return true;
}

std::uint64_t Search::dive(Worker& worker, const OpenNode& node) {
  return worker.dive(roots_[node.goal], node,
                     {*goals_[node.goal], *budget_, scheduler_.frontier, &scheduler_});
}

Cost Search::bound(std::size_t goal) const {
  return goal < roots_opened_ ? scheduler_.frontier.bound(goal) : -cost_range;
}

}  // namespace bbxp
