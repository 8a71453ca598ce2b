#pragma once

// A classification or regression tree, as in Breiman, Friedman, Olshen and Stone (1984).

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "learn/learner.hpp"
#include "learn/sorted_columns.hpp"

namespace bbxp::learn {

struct CartNode {
  /// The split, then its surrogates. The first whose feature is present decides, or else the last.
  /// Their `left` and `right` are 0 for the first child and 1 for the second.
  std::vector<Node> tests{};
  std::uint32_t first_child = 0;
  std::uint32_t rows = 0;
  double risk = 0;  ///< R(t): its impurity, times its share of the rows.

  [[nodiscard]] bool is_leaf() const { return tests.empty(); }
  /// 0 or 1.
  [[nodiscard]] std::uint32_t child_for(const Job& job, std::uint32_t row) const;
};

struct Cart {
  std::deque<CartNode> nodes{};  ///< Parents come before their children.
  std::vector<double> values{};  ///< By node and then output: the mean, or the classes' shares.
  bool reached_depth_limit = false;
  std::vector<std::size_t> inexact_features{};  ///< They may hold better splits than were found.

  /// What a split takes off R(T).
  [[nodiscard]] double gain(const CartNode& split) const;
};

Cart grow_cart(const Job& job, const Rows& rows);

/// Adds to a split the tests of other features that agree with it more than its larger side does.
/// `ways` is unknown where the split's feature is missing.
void add_surrogates(const Job& job, const SortedColumns& columns, Extent node,
                    std::span<const Way> ways, std::vector<Node>& tests);

/// Alphas that differ by no more than this share differ only in their rounding.
inline constexpr double alpha_tolerance = 1e-9;

struct Pruning {
  std::vector<double> alphas{};  ///< By node: from this alpha on, it is better as a leaf.
  std::vector<PruningStep> path{};

  [[nodiscard]] bool prunes(std::size_t node, double alpha) const {
    return alpha > 0 && alphas[node] <= alpha * (1 + alpha_tolerance);
  }
};
Pruning weakest_links(const Cart& cart);

/// Fills in each step's error, and returns the alpha of the smallest tree with the least.
double cross_validate(const Job& job, const Rows& rows, std::vector<PruningStep>& path);

}  // namespace bbxp::learn
