#pragma once

// The best way to cut a node's rows by one feature. `Side` is TargetSum or ClassCounts.

#include <algorithm>
#include <optional>
#include <vector>

#include "learn/sorted_columns.hpp"
#include "model/arithmetic.hpp"

namespace bbxp::learn {

struct Cut {
  double gain = -infinity;
  std::size_t position = 0;        ///< For a threshold: how many present values go left.
  std::vector<Code> categories{};  ///< Otherwise the ones that go left.
  std::optional<bool> missing_goes_left{};
  double open_gain = -infinity;  ///< A bound on the gain of the cuts that were not weighed.
};

template <class Side>
Cut best_threshold(const Slice& slice, const Side& whole, std::size_t min_leaf) {
  const auto [present, missing] = slice;
  Cut best;
  if (missing.empty() && present.front().rank == present.back().rank) return best;
  for (const bool missing_goes_left : {false, true}) {
    if (missing_goes_left && missing.empty()) break;
    Side left = whole.none();
    Side right = whole;
    const auto move_left = [&](Entry entry) {
      left.add(entry.row, 1);
      right.add(entry.row, -1);
    };
    if (missing_goes_left) std::ranges::for_each(missing, move_left);
    for (std::size_t taken = 1; taken <= present.size(); ++taken) {
      move_left(present[taken - 1]);
      if (right.rows() < min_leaf) break;
      if (taken < present.size() && present[taken - 1].rank == present[taken].rank) continue;
      if (const double merit = left.merit() + right.merit();
          merit > best.gain && left.rows() >= min_leaf) {
        best.gain = merit;
        best.position = taken;
        if (!missing.empty()) best.missing_goes_left = missing_goes_left;
      }
    }
  }
  best.gain -= whole.merit();
  return best;
}

}  // namespace bbxp::learn
