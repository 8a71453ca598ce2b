#include "queries/drop_order.hpp"

#include <algorithm>

#include <utility>

#include "model/arithmetic.hpp"

namespace bbxp {
namespace {

constexpr Interval nothing{infinity, -infinity};

Interval hull(Interval first, Interval second) {
  return {std::min(first.lo, second.lo), std::max(first.hi, second.hi)};
}

}  // namespace

DropOrder::DropOrder(const Forest& forest, const Point& row, std::span<Goal* const> goals)
    : forest_(forest),
      row_(row),
      is_free_(row.size()),

      widenings_(row.size()),
      reaches_(forest.trees.size()),
      extremes_(row.size(), nothing),
      is_met_(row.size()) {
  for (VariableId id = row.size(); id-- > 0;)
    (forest.variables[id].size() > 1 ? waiting_ : untested_).push_back(id);
  std::ranges::reverse(waiting_);
  for (const Goal* goal : goals) {
    directions_.resize(goal->weights().size());
    for (std::size_t output = 0; output < directions_.size(); ++output) {
      if (goal->weights()[output] < 0) ++directions_[output].up;
      if (goal->weights()[output] > 0) ++directions_[output].down;
    }
  }
  for (std::size_t tree = 0; !goals.empty() && tree < forest.trees.size(); ++tree) measure(tree);
}

VariableId DropOrder::next() {
  const auto least =
      std::ranges::min_element(waiting_, {}, [&](VariableId id) { return widenings_[id]; });
  if (!untested_.empty() && (waiting_.empty() || std::pair(0.0, untested_.back()) <
                                                     std::pair(widenings_[*least], *least))) {
    const VariableId id = untested_.back();
    untested_.pop_back();
    return id;
  }
  const VariableId id = *least;
  waiting_.erase(least);
  return id;
}

void DropOrder::set_free(VariableId id) {
  if (forest_.variables[id].size() == 1) return;
  is_free_[id] = 1;
  for (std::size_t tree = 0; !waiting_.empty() && tree < reaches_.size(); ++tree) {
    if (std::ranges::find(reaches_[tree], id, &Reach::variable) != reaches_[tree].end())
      measure(tree);
  }
}

void DropOrder::note(VariableId id) {
  if (is_met_[id] == 0) met_.push_back(id);
  is_met_[id] = 1;
}

Interval DropOrder::explore(std::uint32_t node, VariableId extra) {
  Interval reached = nothing;
  while (!forest_.nodes[node].is_leaf()) {
    const Forest::Node& split = forest_.nodes[node];
    const bool left = forest_.goes_left(split, row_[split.variable]);
    const std::uint32_t other = left ? split.right : node + 1;
    node = left ? node + 1 : split.right;
    if (is_free_[split.variable] != 0 || split.variable == extra) {
      reached = hull(reached, explore(other, extra));
      continue;
    }
    note(split.variable);
    if (extra == no_variable) {
      extremes_[split.variable] = hull(explore(other, split.variable), extremes_[split.variable]);
    }
  }
  return hull(reached, Interval::around(forest_.nodes[node].value, 0));
}

void DropOrder::measure(std::size_t tree) {
  std::vector<Reach>& reaches = reaches_[tree];
  for (const Reach& reach : reaches) widenings_[reach.variable] -= reach.widening;
  const Interval now = explore(forest_.trees[tree].root, no_variable);
  const Direction direction = directions_[forest_.trees[tree].output];
  reaches.clear();
  reaches.reserve(met_.size());
  for (const VariableId id : met_) {
    const Interval then = hull(now, std::exchange(extremes_[id], nothing));
    reaches.push_back(
        {id, direction.up * (then.hi - now.hi) + direction.down * (now.lo - then.lo)});
    widenings_[id] += reaches.back().widening;
    is_met_[id] = 0;
  }
  met_.clear();
}

}  // namespace bbxp
