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
      is_met_(row.size()),
      met_(row.size() + 1) {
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
  for (std::size_t tree = 0; (waiting_.size() > 1 || !untested_.empty()) && tree < reaches_.size();
       ++tree) {
    if (std::ranges::find(reaches_[tree], id, &Reach::variable) != reaches_[tree].end())
      measure(tree);
  }
}

/// The leaves below a node that a row reaches if `extra` is free too.
Interval DropOrder::explore_with(std::uint32_t node, VariableId extra) {
  const Forest::Node* const nodes = forest_.nodes.data();
  Interval reached = nothing;
  while (!nodes[node].is_leaf()) {
    const Forest::Node& split = nodes[node];
    note(split.variable);
    if ((is_free_[split.variable] | static_cast<int>(split.variable == extra)) != 0) {
      reached = hull(reached, explore_with(split.right, extra));
      ++node;
    } else {
      node += 1 + (split.right - node - 1) *
                      static_cast<int>(!forest_.goes_left(split, row_[split.variable]));
    }
  }
  return hull(reached, {nodes[node].value, nodes[node].value});
}

/// The same with no extra variable. At each held one, it notes what lies on the other side.
Interval DropOrder::explore(std::uint32_t node) {
  const Forest::Node& split = forest_.nodes[node];
  if (split.is_leaf()) return {split.value, split.value};
  if (is_free_[split.variable] != 0) return hull(explore(node + 1), explore(split.right));
  note(split.variable);
  const std::uint32_t to_right =
      (split.right - node - 1) * static_cast<int>(!forest_.goes_left(split, row_[split.variable]));
  extremes_[split.variable] =
      hull(explore_with(split.right - to_right, split.variable), extremes_[split.variable]);
  return explore(node + 1 + to_right);
}

void DropOrder::measure(std::size_t tree) {
  std::vector<Reach>& reaches = reaches_[tree];
  for (const Reach& reach : reaches) widenings_[reach.variable] -= reach.widening;
  const Interval now = explore(forest_.trees[tree].root);
  const Direction direction = directions_[forest_.trees[tree].output];
  reaches.clear();
  reaches.reserve(met_count_);
  for (const VariableId id : std::span(met_.data(), met_count_)) {
    const Interval then = hull(now, std::exchange(extremes_[id], nothing));
    reaches.push_back(
        {id, direction.up * (then.hi - now.hi) + direction.down * (now.lo - then.lo)});
    widenings_[id] += reaches.back().widening;
    is_met_[id] = 0;
  }
  met_count_ = 0;
}

}  // namespace bbxp
