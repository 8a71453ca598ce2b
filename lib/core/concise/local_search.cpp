#include "concise/local_search.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace bbxp::concise {

LocalSearch::LocalSearch(CorePool& pool, Budget& budget)
    : pool_(pool),
      budget_(budget),
      held_(pool.weights().size()),
      cores_of_(held_.size()),
      gains_(held_.size()),
      flipped_at_(held_.size(), -1) {
  for (const VariableId id : pool.sets().front().variables) flip(id);
}

bool LocalSearch::run(const std::function<bool()>& has_turn) {
  fills_list_ = !fills_list_;
  while (has_turn()) {
    if (!budget_.spend() || !step()) return false;
  }
  return true;
}

bool LocalSearch::step() {
  ++steps_;
  read_new_cores();
  const Weight cutoff = fills_list_ ? pool_.cutoff() : pool_.sets().front().weight - 1;
  while (weight_ > std::max<Weight>(cutoff, 0)) {
    std::optional<VariableId> spare;
    for (VariableId id = 0; id < held_.size(); ++id) {
      if (held_[id] != 0 && (!spare || merit(id) > merit(*spare))) spare = id;
    }
    flip(*spare);
  }

  if (missed_.empty()) {
    const Variables* const known = pool_.set_within(held_);
    if (known == nullptr) return pool_.try_set(held_);
    if (!known->empty()) flip((*known)[engine_() % known->size()]);
    return true;
  }
  for (const std::size_t core : missed_) {
    ++pressures_[core];
    for (const VariableId id : pool_.cores()[core]) ++gains_[id];
  }
  const Variables& chosen = pool_.cores()[missed_[engine_() % missed_.size()]];
  flip(std::ranges::max(chosen, {}, [&](VariableId id) { return merit(id); }));
  return true;
}

/// A variable that has just been flipped comes last, and among equals the longest at rest is first.
std::pair<double, std::int64_t> LocalSearch::merit(VariableId id) const {
  const bool is_fresh = flipped_at_[id] + 1 >= steps_;
  return {is_fresh ? -std::numeric_limits<double>::infinity()
                   : static_cast<double>(gains_[id]) / static_cast<double>(pool_.weights()[id]),
          -flipped_at_[id]};
}

void LocalSearch::read_new_cores() {
  while (hits_.size() < pool_.cores().size()) {
    const std::size_t core = hits_.size();
    const Variables& variables = pool_.cores()[core];
    const std::size_t count = hits_.emplace_back(
        std::ranges::count_if(variables, [&](VariableId id) { return held_[id] != 0; }));
    pressures_.push_back(1);
    if (count == 0) missed_.push_back(core);
    for (const VariableId id : variables) {
      cores_of_[id].push_back(core);
      if (count == 0) ++gains_[id];
      if (count == 1 && held_[id] != 0) --gains_[id];
    }
  }
}

void LocalSearch::flip(VariableId id) {
  const bool joins = held_[id] == 0;
  const int sign = joins ? 1 : -1;
  held_[id] = joins ? 1 : 0;
  weight_ += sign * pool_.weights()[id];
  flipped_at_[id] = steps_;
  gains_[id] = -gains_[id];
  for (const std::size_t core : cores_of_[id]) {
    const std::size_t other_hits = joins ? hits_[core]++ : --hits_[core];
    if (other_hits > 1) continue;
    if (other_hits == 0 && !joins) missed_.push_back(core);
    for (const VariableId other : pool_.cores()[core]) {
      if (other == id) continue;
      if (other_hits == 0) gains_[other] -= sign * pressures_[core];
      if (held_[other] != 0) gains_[other] += sign * pressures_[core];
    }
  }
  if (joins) std::erase_if(missed_, [&](std::size_t core) { return hits_[core] > 0; });
}

}  // namespace bbxp::concise
