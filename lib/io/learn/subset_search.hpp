#pragma once

// The best set of categories by which to cut a node's rows.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "learn/cuts.hpp"

namespace bbxp::learn {

/// Missing values count as one more category.
template <class Side>
class SubsetSearch {
 public:
  SubsetSearch(const Slice& slice, const Side& whole, std::size_t min_leaf)
      : whole_(whole), min_leaf_(min_leaf) {
    for (const auto entries : {slice.present, slice.missing}) {
      for (const auto [rank, row] : entries) {
        if (groups_.empty() || groups_.back().rank != rank) groups_.push_back({rank, whole.none()});
        groups_.back().side.add(row, 1);
      }
    }
  }

  Cut best() {
    if (groups_.size() < 2) return {};
    // For a number or two classes, a best subset is a prefix in the order of the means (Breiman
    // et al.). That fails for more classes, and where the prefix would be too small a leaf.
    const std::vector<std::size_t> orders = whole_.orders();
    for (const std::size_t order : orders) try_prefixes(order);
    double open = -infinity;
    if (orders.size() > 1) {
      open = try_all_subsets();
    } else if (refused_ > merit_ && groups_.size() > most_groups) {
      open = refused_;
    } else if (refused_ > merit_) {
      try_each_size(orders[0]);
    }
    Cut cut = merit_ == -infinity ? Cut{} : as_cut();
    cut.open_gain = open - whole_.merit();
    return cut;
  }

 private:
  using Subset = std::uint64_t;  ///< A bit for each group.
  static constexpr std::size_t most_groups = 64;
  static Subset only(std::size_t group) { return Subset{1} << group; }

  // NOLINTNEXTLINE(bugprone-exception-escape): as for ClassCounts.
  struct Group {
    std::uint32_t rank;
    Side side;
    bool is_left = false;
  };

  bool improves(const Side& left, const Side& right) {
    const double merit = left.merit() + right.merit();
    if (merit <= merit_) return false;
    if (std::min(left.rows(), right.rows()) < min_leaf_) {
      refused_ = std::max(refused_, merit);
      return false;
    }
    merit_ = merit;
    return true;
  }

  void try_prefixes(std::size_t order) {
    std::vector<std::pair<double, std::size_t>> places;
    places.reserve(groups_.size());
    for (const Group& group : groups_) places.emplace_back(group.side.place(order), places.size());
    std::ranges::sort(places);
    Side left = whole_.none();
    Side right = whole_;
    std::size_t length = 0;
    for (std::size_t taken = 1; taken < places.size(); ++taken) {
      left.add(groups_[places[taken - 1].second].side, 1);
      right.add(groups_[places[taken - 1].second].side, -1);
      if (improves(left, right)) length = taken;
    }
    for (std::size_t index = 0; length > 0 && index < places.size(); ++index) {
      groups_[places[index].second].is_left = index < length;
    }
  }

  /// At a given number of rows, the merit is convex in their sum. So a best subset, or else its
  /// complement, has the greatest sum for its size: a knapsack problem.
  void try_each_size(std::size_t order) {
    std::ranges::stable_sort(groups_, {}, [](const Group& group) { return group.side.rows(); });
    std::vector<std::pair<double, Subset>> greatest(whole_.rows() + 1, {-infinity, 0});
    greatest[0].first = 0;
    for (std::size_t index = 0, reach = 0; index < groups_.size(); ++index) {
      const std::size_t rows = groups_[index].side.rows();
      const double sum = groups_[index].side.place(order) * static_cast<double>(rows);
      for (std::size_t size = reach + 1; size-- > 0;) {
        const std::pair joined(greatest[size].first + sum, greatest[size].second | only(index));
        if (joined.first > greatest[size + rows].first) greatest[size + rows] = joined;
      }
      reach += rows;
    }
    for (std::size_t size = min_leaf_; size + min_leaf_ <= whole_.rows(); ++size) {
      const Subset subset = greatest[size].second;
      if (subset == 0) continue;
      Side left = whole_.none();
      for (Subset rest = subset; rest != 0; rest &= rest - 1) {
        left.add(groups_[std::countr_zero(rest)].side, 1);
      }
      Side right = whole_;
      right.add(left, -1);
      if (improves(left, right)) send_left(subset);
    }
  }

  /// Branch and bound on ever more of the groups, from the smallest up, so that each result bounds
  /// the searches that follow. Returns a bound on the merit of the subsets that it did not reach.
  double try_all_subsets() {
    std::ranges::stable_sort(groups_, std::greater(),
                             [](const Group& group) { return group.side.rows(); });
    ceilings_.assign(groups_.size() + 1, -infinity);
    ceilings_.back() = 0;
    ceilings_.front() = merit_;
    if (groups_.size() > most_groups) steps_left_ = 0;
    for (std::size_t first = groups_.size(); first-- > 0;) {
      const Side& side = groups_[first].side;
      if (steps_left_ > 0) {
        place_groups(first, first + 1, side, whole_.none(), only(first));
      }
      if (steps_left_ == 0) ceilings_[first] = side.merit() + ceilings_[first + 1];
    }
    return steps_left_ > 0 ? -infinity : ceilings_.front();
  }

  /// Raises the ceiling of the groups from `first` on, by each way to place those from `next` on.
  void place_groups(std::size_t first, std::size_t next, const Side& left, const Side& right,
                    Subset on_left) {
    if (steps_left_ == 0) return;
    --steps_left_;
    // Pooling rows never adds to their merit, so the groups to come add at most their ceiling.
    const double merit = left.merit() + (right.rows() > 0 ? right.merit() : 0);
    if (merit + ceilings_[next] <= ceilings_[first]) return;
    if (next < groups_.size()) {
      const auto joined = [&](Side side) {
        side.add(groups_[next].side, 1);
        return side;
      };
      place_groups(first, next + 1, left, joined(right), on_left);
      place_groups(first, next + 1, joined(left), right, on_left | only(next));
    } else if (first > 0) {
      ceilings_[first] = merit;
    } else if (right.rows() > 0 && improves(left, right)) {
      ceilings_[first] = merit;
      send_left(on_left);
    }
  }

  void send_left(Subset subset) {
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      groups_[index].is_left = (subset & only(index)) != 0;
    }
  }

  /// The smaller side goes left, so that categories which the node never saw join the larger.
  [[nodiscard]] Cut as_cut() const {
    std::size_t left_rows = 0;
    for (const Group& group : groups_) left_rows += group.is_left ? group.side.rows() : 0;
    const bool swapped = 2 * left_rows > whole_.rows();
    Cut cut{.gain = merit_ - whole_.merit()};
    for (const Group& group : groups_) {
      if (group.rank == missing_rank) {
        cut.missing_goes_left = group.is_left != swapped;
      } else if (group.is_left != swapped) {
        cut.categories.push_back(static_cast<Code>(group.rank));
      }
    }
    std::ranges::sort(cut.categories);
    return cut;
  }

  const Side& whole_;
  std::size_t min_leaf_;
  std::vector<Group> groups_;
  double merit_ = -infinity;
  double refused_ = -infinity;  ///< The best merit of a subset that left a side too small.
  /// The best merit of the groups from each on, if they were all the rows and a side could be
  /// empty.
  std::vector<double> ceilings_;
  /// Enough for 14 groups even if nothing is pruned.
  std::size_t steps_left_ = (1U << 15) + 64 * whole_.rows();
};

}  // namespace bbxp::learn
