#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/histogram.hpp"

namespace bbxp::learn {

/// Grows the trees of boosting, always at the leaf that gains most. Each sum is taken by one
/// thread in the order of the rows, so the number of threads changes no bit.
class GradientGrower {
 public:
  GradientGrower(const Job& job, const Bins& bins, LeastRows least);

  /// Fits a tree to the slopes of the `drawn` rows, and adds it to their margins and those of the
  /// `others`. The value of a split is its gain.
  Tree grow(const Rows& drawn, const Rows& others, std::span<const Slope> slopes,
            std::span<double> margins);

 private:
  using Histogram = std::vector<SlopeSum>;

  struct Leaf {
    std::uint32_t node = 0;
    std::size_t depth = 0;
    std::span<std::uint32_t> drawn{};
    std::span<std::uint32_t> others{};
    SlopeSum sum{};
    Histogram histogram{};  ///< Kept while the leaf may yet be split.
    std::uint32_t feature = 0;
    BinSplit split{};
  };

  [[nodiscard]] bool may_split(const Leaf& leaf) const;
  /// Finds the best split of each. `larger`, if any, holds the histogram of both together.
  void examine(Leaf& smaller, Leaf* larger);
  void fill_pack(std::size_t pack, Leaf& leaf) const;
  void choose_split(Leaf& leaf, std::span<const BinSplit> splits);
  void release_histogram(Leaf& leaf);
  /// Makes `leaf` its left child, and returns the right one.
  Leaf divide(Leaf& leaf, Tree& tree);

  const Job& job_;
  const Bins& bins_;
  LeastRows least_;
  std::span<const Slope> slopes_;
  std::vector<Slope> gathered_;  ///< Those of one leaf's rows.
  Rows drawn_;
  Rows others_;
  Rows spare_;
  std::vector<Histogram> free_histograms_;
  std::vector<BinSplit> smaller_splits_;  ///< By feature.
  std::vector<BinSplit> larger_splits_;
};

}  // namespace bbxp::learn
