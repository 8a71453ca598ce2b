#include "search/search.hpp"

#include <tbb/global_control.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

namespace bbxp {

/// One call of the search. It starts on the caller's thread, and spawns tasks only if it lasts.
class Search::Run final : Helpers {
 public:
  Run(Search& search, std::span<Goal* const> goals, Budget& budget)
      : search_(search), frontier_(search.frontier_), goals_(goals), budget_(budget) {}

  void open_roots() {
    bool negated = false;
    for (std::size_t& goal = search_.roots_opened_; goal < goals_.size(); ++goal) {
      Subproblem& root = search_.roots_[goal];
      const bool ready = std::exchange(negated, false);
      const Weights weights = goals_[goal]->weights();
      if (goals_[goal]->ceiling() == Goal::met) continue;
      if (!budget_.has_time()) return;
      if (!ready && !build_root(root, weights)) continue;
      // The two ends of an interval differ only in sign.
      negated = goal + 1 < goals_.size() &&
                std::ranges::equal(weights, goals_[goal + 1]->weights(), {}, std::negate());
      if (negated) Restriction::negate(root, search_.roots_[goal + 1]);
      search_.diver_.open_root(root, goal, context(goal));
    }
  }

  /// Dives until nothing is open.
  void work(Diver& diver) {
    while (budget_.stop() == Stop::done) {
      const std::optional<OpenNode> node = frontier_.take();
      if (!node) return;
      if (frontier_.size() > 0) call();
      frontier_.finish(*node, diver.dive(search_.roots_[node->goal], *node, context(node->goal)));
    }
  }

  void work_in_parallel() {
    // While it waits, this thread must not pick up another query, which could outlast our limit.
    tbb::this_task_arena::isolate([&] {
      tasks_.emplace();
      idle_ = tbb::this_task_arena::max_concurrency() - 1;
      tasks_->run_and_wait([&] {
        work(search_.diver_);
        ++idle_;
      });
    });
    // Every task has counted itself idle again, which also shows its end to a race detector.
    idle_.exchange(0);
  }

 private:
  bool build_root(Subproblem& root, Weights weights) {
    if (goals_.size() <= 2) return search_.restriction_.build(root, weights);
    // Building takes room for the whole model, which each of many classes should not keep.
    if (!search_.restriction_.build(search_.draft_, weights)) return false;
    root = search_.draft_;
    return true;
  }

  Diver::Context context(std::size_t goal) { return {*goals_[goal], budget_, frontier_, this}; }

  [[nodiscard]] bool has_lasted() const { return work_ >= search_.masks_.tuning().serial_work; }

  bool want_a_node(std::uint64_t work) override {
    if (idle_ == 0) return false;
    if (!has_lasted()) work_ += work;
    if (frontier_.size() == 0) return has_lasted();
    call();
    return false;
  }

  /// A task counts as a busy thread from the moment it is spawned. So when the other threads have
  /// work of their own, a few tasks wait and no more nodes are handed over.
  void call() override {
    for (int idle = idle_; idle > 0 && has_lasted();) {
      if (!idle_.compare_exchange_weak(idle, idle - 1)) continue;
      tasks_->run([this] {
        idle_.load();  // Shows a race detector the hand-over that TBB has made.
        if (frontier_.size() > 0) help();
        ++idle_;
      });
      return;
    }
  }

  void help() {
    std::unique_ptr<Diver> diver = borrow_diver();
    work(*diver);
    const std::lock_guard lock(spare_mutex_);
    search_.spare_divers_.push_back(std::move(diver));
  }

  std::unique_ptr<Diver> borrow_diver() {
    const std::lock_guard lock(spare_mutex_);
    if (search_.spare_divers_.empty()) return std::make_unique<Diver>(search_.masks_);
    std::unique_ptr<Diver> diver = std::move(search_.spare_divers_.back());
    search_.spare_divers_.pop_back();
    return diver;
  }

  Search& search_;
  Frontier& frontier_;
  std::span<Goal* const> goals_;
  Budget& budget_;
  std::atomic<int> idle_ = 0;
  std::uint64_t work_ = 0;  // It stops growing before any task is spawned.
  std::mutex spare_mutex_;
  std::optional<tbb::task_group> tasks_;
};

Search::Search(const LeafMasks& masks)
    : masks_(masks),
      box_(masks.whole().box),
      restriction_(masks.tuning().instructions),
      diver_(masks) {}

bool Search::run(std::span<Goal* const> goals, const Box& box, Budget& budget, unsigned threads) {
  budget.count_call();
  box_.assign({0, masks_.forest().cell_count()}, box);
  if (std::exchange(restricted_before_, true)) {
    restriction_.move_to(box_);
  } else {
    restriction_.begin(masks_.whole(), box_);
  }
  frontier_.reset(goals);
  roots_.resize(std::max(roots_.size(), goals.size()));
  roots_opened_ = 0;

  Run run(*this, goals, budget);
  run.open_roots();
  if (threads == 1) {
    run.work(diver_);
  } else if (frontier_.size() > 0 && budget.stop() == Stop::done) {
    const auto allowed =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    const int wanted = static_cast<int>(std::min<std::size_t>(threads, allowed));
    if (threads == 0 || wanted == tbb::this_task_arena::max_concurrency()) {
      run.work_in_parallel();
    } else {
      if (!arena_ || arena_->max_concurrency() != wanted)
        arena_ = std::make_unique<tbb::task_arena>(wanted);
      arena_->execute([&] { run.work_in_parallel(); });
    }
  }
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    if (bound(goal) != impossible) return false;
  }
  return true;
}

Cost Search::bound(std::size_t goal) const {
  return goal < roots_opened_ ? frontier_.bound(goal) : -cost_range;
}

}  // namespace bbxp
