#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "concise/core_pool.hpp"
#include "search/budget.hpp"

namespace bbxp::concise {

/// Branch and bound over the sets that hit every core, in passes that allow more and more
/// weight (Korf, 1985). A set is tested only when no known core rules it out, and the core that it
/// then yields joins the same pass.
class HittingSetSearch {
 public:
  /// `between_nodes` may add to the pool. It is false if the budget ran out.
  HittingSetSearch(CorePool& pool, Budget& budget, std::function<bool()> between_nodes);

  /// True once the pool has the lightest sets that it wants, or all that there are.
  bool run();
  /// No set that suffices is lighter.
  [[nodiscard]] Weight lower_bound() const;

 private:
  /// A core that the held variables miss, and how many of its variables may still join them.
  struct Missed {
    std::size_t choices;
    std::size_t core;
  };

  bool visit(Weight weight, std::vector<Missed> missed, std::size_t seen);
  bool branch(VariableId id, Weight weight, const std::vector<Missed>& missed, std::size_t seen);
  Weight least_to_hit(std::vector<Missed>& missed);
  bool is_too_heavy(Weight weight);
  bool bar_heavy_variables(Weight bound, const std::vector<Missed>& missed, Variables& barred);
  VariableId most_useful(const std::vector<Missed>& missed);

  CorePool& pool_;
  Budget& budget_;
  std::function<bool()> between_nodes_;
  Membership held_;
  Membership barred_;
  std::vector<Weight> unspent_;
  std::vector<double> uses_;
  Weight allowed_ = 0;
  Weight least_cut_ = 0;  // The least bound at which this pass has turned back.
  Weight explored_ = 0;   // The pool has seen every minimal set that is lighter.
};

}  // namespace bbxp::concise
