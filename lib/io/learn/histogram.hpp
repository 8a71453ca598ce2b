#pragma once

// The best split of one feature, from the sums of gradients in its bins.

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>

#include "learn/bins.hpp"

namespace bbxp::learn {

/// The first two derivatives of a row's loss by its margin.
struct Slope {
  double gradient = 0;
  double hessian = 0;
};

struct SlopeSum {
  double gradient = 0;
  double hessian = 0;
  std::uint32_t rows = 0;

  void operator+=(const SlopeSum& other) {
    gradient += other.gradient;
    hessian += other.hessian;
    rows += other.rows;
  }
  SlopeSum operator-(const SlopeSum& other) const {
    return {gradient - other.gradient, hessian - other.hessian, rows - other.rows};
  }
};

/// Added to the hessian of each leaf, which keeps its value finite where the loss is flat.
inline constexpr double leaf_penalty = 0.1;

/// The fewest rows on each side of a split.
struct LeastRows {
  std::size_t usual = 0;
  std::size_t among_many_categories = 0;
};

struct BinSplit {
  double gain = 0;  ///< Twice the fall of the loss, to second order. 0 if there is no split.
  SlopeSum left{};
  std::bitset<256> left_bins{};
};

BinSplit best_bin_split(const Binning& binning, std::span<const SlopeSum> bins,
                        const SlopeSum& whole, LeastRows least);

}  // namespace bbxp::learn
