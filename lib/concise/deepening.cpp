#include "concise/deepening.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace bbxp::concise {

Deepening::Deepening(Ledger& ledger, Budget& budget, std::function<bool()> between_nodes)
    : ledger_(ledger),
      budget_(budget),
      between_nodes_(std::move(between_nodes)),
      held_(ledger.weights().size()),
      barred_(held_.size()),
      uses_(held_.size()) {}

Weight Deepening::lower_bound() const {
  return std::min(std::max(explored_, ledger_.weight_of(ledger_.necessary())),
                  ledger_.sets().front().weight);
}

bool Deepening::run() {
  if (!ledger_.find_necessary()) return false;
  for (const VariableId id : ledger_.necessary()) held_[id] = 1;
  const Weight least = ledger_.weight_of(ledger_.necessary());
  for (explored_ = least; explored_ < any_weight && explored_ <= ledger_.ceiling();
       explored_ = least_cut_) {
    // Uneven weights have very many totals, which must not each get a pass.
    allowed_ = explored_ + (explored_ - least) / 32;
    least_cut_ = any_weight;
    if (!visit(least, {}, 0)) return false;
  }
  return true;
}

/// Each turn of the loop explores the sets with one more variable, and then bars it.
bool Deepening::visit(Weight weight, std::vector<Missed> missed, std::size_t seen) {
  Variables barred;
  while (true) {
    if (!budget_.spend() || !between_nodes_()) return false;
    for (; seen < ledger_.contrasts().size(); ++seen) {
      if (!hits(held_, ledger_.contrasts()[seen])) missed.push_back({0, seen});
    }
    const Weight bound = weight + least_to_hit(missed);
    if (is_too_heavy(bound)) break;
    if (missed.empty()) {
      // A set that holds a known one hits every contrast, so this is the place to look.
      if (ledger_.set_within(held_) != nullptr) break;
      if (!ledger_.try_set(held_)) return false;
    } else if (!bar_heavy_variables(bound, missed, barred)) {
      const VariableId id = most_useful(missed);
      if (!branch(id, weight, missed, seen)) return false;
      barred_[barred.emplace_back(id)] = 1;
    }
  }
  for (const VariableId id : barred) barred_[id] = 0;
  return true;
}

bool Deepening::branch(VariableId id, Weight weight, const std::vector<Missed>& missed,
                       std::size_t seen) {
  std::vector<Missed> still_missed;
  std::ranges::copy_if(missed, std::back_inserter(still_missed), [&](const Missed& one) {
    return !std::ranges::binary_search(ledger_.contrasts()[one.contrast], id);
  });
  held_[id] = 1;
  const bool finished = visit(weight + ledger_.weights()[id], std::move(still_missed), seen);
  held_[id] = 0;
  return finished;
}

/// Each contrast, shortest first, charges all its variables as much as the poorest has left. A set
/// pays for every contrast at least once, so it weighs the charges and what its variables have
/// left.
Weight Deepening::least_to_hit(std::vector<Missed>& missed) {
  const auto is_open = [&](VariableId id) { return barred_[id] == 0; };
  for (Missed& one : missed) {
    one.choices = std::ranges::count_if(ledger_.contrasts()[one.contrast], is_open);
    if (one.choices == 0) return any_weight;
  }
  std::ranges::stable_sort(missed, {}, &Missed::choices);
  unspent_ = ledger_.weights();
  Weight total = 0;
  for (const Missed& one : missed) {
    const Variables& contrast = ledger_.contrasts()[one.contrast];
    Weight charge = any_weight;
    for (auto id = contrast.begin(); id != contrast.end() && charge > 0; ++id) {
      if (is_open(*id)) charge = std::min(charge, unspent_[*id]);
    }
    if (charge == 0) continue;
    for (const VariableId id : contrast) unspent_[id] -= charge;
    total += charge;
  }
  return total;
}

bool Deepening::is_too_heavy(Weight weight) {
  if (weight <= std::min(allowed_, ledger_.ceiling()) && weight < any_weight) return false;
  least_cut_ = std::min(least_cut_, weight);
  return true;
}

/// After least_to_hit(). True if it barred any.
bool Deepening::bar_heavy_variables(Weight bound, const std::vector<Missed>& missed,
                                    Variables& barred) {
  const std::size_t before = barred.size();
  for (const Missed& one : missed) {
    for (const VariableId id : ledger_.contrasts()[one.contrast]) {
      // A set with this variable weighs at least the bound and the part of its weight not in that.
      if (barred_[id] == 0 && is_too_heavy(bound + unspent_[id]))
        barred_[barred.emplace_back(id)] = 1;
    }
  }
  return barred.size() > before;
}

/// Of the shortest contrast, the variable that does most for the others by its weight.
VariableId Deepening::most_useful(const std::vector<Missed>& missed) {
  std::ranges::fill(uses_, 0);
  for (const Missed& one : missed) {
    const double share = 1.0 / static_cast<double>(one.choices * one.choices);
    for (const VariableId id : ledger_.contrasts()[one.contrast]) uses_[id] += share;
  }
  return std::ranges::max(ledger_.contrasts()[missed.front().contrast], {}, [&](VariableId id) {
    return barred_[id] != 0 ? -1 : uses_[id] / static_cast<double>(ledger_.weights()[id]);
  });
}

}  // namespace bbxp::concise
