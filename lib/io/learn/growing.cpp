// Grows a CART a level at a time, so that the order of its nodes does not depend on threads.

#include <algorithm>
#include <atomic>
#include <cmath>

#include "learn/cart.hpp"
#include "learn/cuts.hpp"
#include "learn/impurity.hpp"
#include "learn/subset_search.hpp"
#include "model/limits.hpp"

namespace bbxp::learn {
namespace {

template <class Side>
class CartGrower {
 public:
  CartGrower(const Job& job, const Rows& rows, Side blank)
      : job_(job),
        blank_(std::move(blank)),
        rows_(rows),
        columns_(job, rows),
        ways_(job.data.target.values.size()),
        is_inexact_(job.data.columns.size()) {
    for (const DataColumn& column : job.data.columns) {
      const auto sorted = columns_.slice(typical_.size(), root_).present;
      const bool has_median = !job.is_categorical(typical_.size()) && !sorted.empty();
      typical_.push_back(has_median ? column.values[sorted[sorted.size() / 2].row]
                                    : typical_value(column, rows));
    }
  }

  Cart grow() && {
    std::vector<Extent> level{root_};
    for (; !level.empty(); ++depth_) {
      const std::size_t first = cart_.nodes.size();
      Job::check_leaves((first + level.size() + 1) / 2 * job_.outputs());
      cart_.nodes.resize(first + level.size());
      cart_.values.resize(cart_.nodes.size() * job_.outputs());
      std::vector<std::uint32_t> left_sizes(level.size());
      for_each_index(level.size(), rows_.size() * typical_.size(), [&](std::size_t index) {
        left_sizes[index] = settle(first + index, level[index]);
      });
      std::vector<Extent> next;
      for (std::size_t index = 0; index < level.size(); ++index) {
        if (cart_.nodes[first + index].is_leaf()) continue;
        cart_.nodes[first + index].first_child = cart_.nodes.size() + next.size();
        const auto [begin, size] = level[index];
        next.push_back({begin, left_sizes[index]});
        next.push_back({begin + left_sizes[index], size - left_sizes[index]});
      }
      level = std::move(next);
      report(level);
    }
    cart_.reached_depth_limit = !options_.max_depth && depth_ > max_depth_;
    for (std::size_t feature = 0; feature < is_inexact_.size(); ++feature) {
      if (is_inexact_[feature]) cart_.inexact_features.push_back(feature);
    }
    return std::move(cart_);
  }

 private:
  /// Guesses that what is left of the tree will be balanced.
  void report(const std::vector<Extent>& level) {
    double ahead = 0;
    for (const Extent node : level) {
      ahead += node.size * std::min(std::log2(node.size), static_cast<double>(max_depth_ - depth_));
    }
    done_ = std::max(done_, work_ / (work_ + ahead));
    for (const Extent node : level) work_ += node.size;
    job_.report(done_);
  }

  [[nodiscard]] bool may_split(std::size_t rows, std::size_t depth) const {
    return depth < max_depth_ && rows >= std::max(options_.min_split, 2 * min_leaf_);
  }

  /// Makes a node a leaf, or splits it and returns how many rows go left.
  std::uint32_t settle(std::size_t index, Extent extent) {
    CartNode& node = cart_.nodes[index];
    const std::span rows = std::span(rows_).subspan(extent.begin, extent.size);
    const Side whole = blank_.of_node(rows);
    const auto all_rows = static_cast<double>(rows_.size());
    node.rows = extent.size;
    node.risk = whole.risk(rows) / all_rows;
    for (std::size_t output = 0; output < job_.outputs(); ++output) {
      cart_.values[index * job_.outputs() + output] = whole.value(output);
    }
    if (node.risk == 0 || !may_split(rows.size(), depth_)) return 0;

    std::vector<Cut> cuts(typical_.size());
    for_each_index(cuts.size(), cuts.size() * rows.size(),
                   [&](std::size_t feature) { cuts[feature] = best_cut(feature, extent, whole); });
    const auto best = std::ranges::max_element(cuts, {}, &Cut::gain);
    for (std::size_t feature = 0; feature < cuts.size(); ++feature) {
      if (cuts[feature].open_gain > best->gain) is_inexact_[feature] = true;
    }
    // A gain of 0 is taken, whatever its rounding: the splits below it may gain, as in XOR.
    if (best->gain / all_rows + 1e-10 * node.risk < options_.min_improvement) return 0;
    node.tests.push_back(test_of(best - cuts.begin(), extent, std::move(*best)));
    if (options_.surrogates > 0) {
      const std::vector<double>& values = job_.data.columns[node.tests[0].feature].values;
      for (const auto row : rows) {
        ways_[row] = std::isnan(values[row]) ? Way::unknown : Way(node.child_for(job_, row));
      }
      add_surrogates(job_, columns_, extent, ways_, node.tests);
    }

    for (const auto row : rows) ways_[row] = Way(node.child_for(job_, row));
    const std::size_t left =
        partition(rows, spare_.local(), [&](auto row) { return ways_[row] == Way::left; });
    if (may_split(std::max(left, rows.size() - left), depth_ + 1)) columns_.divide(extent, ways_);
    return left;
  }

  [[nodiscard]] Cut best_cut(std::size_t feature, Extent extent, const Side& whole) const {
    const Slice slice = columns_.slice(feature, extent);
    const auto search = [&](const Slice& rows, const Side& sum) {
      return job_.is_categorical(feature) ? SubsetSearch(rows, sum, min_leaf_).best()
                                          : best_threshold(rows, sum, min_leaf_);
    };
    if (slice.present.empty()) return {};
    if (options_.surrogates == 0 || slice.missing.empty()) return search(slice, whole);
    // Surrogates will place the other rows, so only those with a value count.
    Side present = whole;
    for (const Entry entry : slice.missing) present.add(entry.row, -1);
    return search({slice.present, {}}, present);
  }

  [[nodiscard]] Node test_of(std::uint32_t feature, Extent extent, Cut cut) const {
    Node test{.feature = feature, .categories = std::move(cut.categories), .left = 0, .right = 1};
    if (!job_.is_categorical(feature)) {
      test.threshold = columns_.threshold(feature, extent, cut.position);
    }
    test.missing_goes_left =
        cut.missing_goes_left.value_or(goes_left(job_.frame, test, typical_[feature]));
    return test;
  }

  const Job& job_;
  const FitOptions& options_ = job_.options;
  const std::size_t max_depth_ = options_.max_depth.value_or(limits::depth);
  const std::size_t min_leaf_ = options_.min_leaf.value_or(1);
  const Side blank_;
  Rows rows_;  ///< Each node's lie together.
  const Extent root_{0, static_cast<std::uint32_t>(rows_.size())};
  SortedColumns columns_;
  std::vector<Way> ways_;
  std::vector<double> typical_;
  tbb::enumerable_thread_specific<Rows> spare_;
  std::vector<std::atomic<bool>> is_inexact_;  ///< By feature.
  Cart cart_;
  std::size_t depth_ = 0;
  double work_ = static_cast<double>(rows_.size());
  double done_ = 0;
};

}  // namespace

std::uint32_t CartNode::child_for(const Job& job, std::uint32_t row) const {
  for (const Node* test = tests.data();; ++test) {
    const double value = job.data.columns[test->feature].values[row];
    if (std::isnan(value) && test != &tests.back()) continue;
    return goes_left(job.frame, *test, value) ? test->left : test->right;
  }
}

double Cart::gain(const CartNode& split) const {
  return std::max(0.0,
                  split.risk - nodes[split.first_child].risk - nodes[split.first_child + 1].risk);
}

Cart grow_cart(const Job& job, const Rows& rows) {
  if (job.classes() == 0) return CartGrower(job, rows, TargetSum(job)).grow();
  const bool entropy = job.options.criterion == FitOptions::Criterion::entropy;
  const std::vector<double> terms = class_terms(rows.size(), entropy);
  return CartGrower(job, rows, ClassCounts(job, terms, entropy)).grow();
}

}  // namespace bbxp::learn
