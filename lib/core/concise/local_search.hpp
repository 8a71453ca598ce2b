#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "concise/core_pool.hpp"
#include "search/budget.hpp"

namespace bbxp::concise {

/// A local search for light sets that hit every core. HittingSetSearch meets its first set only
/// when it has ruled out all lighter ones, which on a wide model may be never.
///
/// It adds a variable of a core that is missed, and drops those that are needed least until the
/// set is light enough. A core grows more pressing for as long as it is missed, as in
/// row weighting for set covers (Gao and others, 2015).
class LocalSearch {
 public:
  LocalSearch(CorePool& pool, Budget& budget);

  /// Goes on from where it was, for as long as it has the turn. False if the budget ran out.
  bool run(const std::function<bool()>& has_turn);

 private:
  bool step();
  void read_new_cores();
  void flip(VariableId id);
  /// The pressure that a flip would relieve, or put back, for each unit of weight.
  [[nodiscard]] std::pair<double, std::int64_t> merit(VariableId id) const;

  CorePool& pool_;
  Budget& budget_;
  std::minstd_rand engine_;
  std::int64_t steps_ = 0;
  bool fills_list_ = false;  // Else it looks for a set that is lighter than all.
  Membership held_;
  Weight weight_ = 0;

  // For each variable.
  std::vector<std::vector<std::size_t>> cores_of_;
  std::vector<std::int64_t> gains_;  // How much less pressure there would be after a flip.
  std::vector<std::int64_t> flipped_at_;

  // For each core.
  std::vector<std::size_t> hits_;
  std::vector<std::int64_t> pressures_;
  std::vector<std::size_t> missed_;
};

}  // namespace bbxp::concise
