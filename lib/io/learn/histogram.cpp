#include "learn/histogram.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace bbxp::learn {
namespace {

/// Finds the best of the splits that send the first few of some bins left.
class PrefixScan {
 public:
  PrefixScan(std::span<const SlopeSum> bins, const SlopeSum& whole, std::size_t min_leaf,
             double penalty)
      : bins_(bins), whole_(whole), min_leaf_(min_leaf), penalty_(penalty) {}

  /// Returns how many of the bins in `order` join `left`, or 0 if no split beats the best so far.
  template <class Order>
  std::size_t run(const Order& order, SlopeSum left = {}) {
    std::size_t length = 0;
    std::size_t taken = 0;
    double best = best_;
    for (const std::size_t bin : order) {
      ++taken;
      left += bins_[bin];
      if (left.rows < min_leaf_) continue;
      const SlopeSum right = whole_ - left;
      if (right.rows < min_leaf_) break;
      // Both sides of `merit > best` are multiplied out, as division is the slowest step.
      const double left_weight = left.hessian + penalty_;
      const double right_weight = right.hessian + penalty_;
      const double scaled = left.gradient * left.gradient * right_weight +
                            right.gradient * right.gradient * left_weight;
      if (scaled > best * (left_weight * right_weight) && bins_[bin].rows > 0) {
        best = scaled / (left_weight * right_weight);
        length = taken;
        left_ = left;
      }
    }
    best_ = best;
    return length;
  }

  [[nodiscard]] BinSplit split() const { return {left_.rows > 0 ? best_ - unsplit_ : 0, left_}; }

 private:
  std::span<const SlopeSum> bins_;
  SlopeSum whole_;
  std::size_t min_leaf_;
  double penalty_;
  double unsplit_ = whole_.gradient * whole_.gradient / (whole_.hessian + leaf_penalty);
  double best_ = unsplit_;
  SlopeSum left_;
};

BinSplit split_numbers(const Binning& binning, std::span<const SlopeSum> bins,
                       const SlopeSum& whole, std::size_t min_leaf) {
  PrefixScan scan(bins, whole, min_leaf, leaf_penalty);
  const auto order = std::views::iota(std::size_t{0}, binning.missing);
  const SlopeSum& missing = bins[binning.missing];
  const std::size_t alone = scan.run(order);
  const std::size_t with_missing = missing.rows > 0 ? scan.run(order, missing) : 0;
  BinSplit split = scan.split();
  std::size_t length = with_missing > 0 ? with_missing : alone;
  // A split of the present from the missing is that for larger values too.
  if (with_missing == 0 && split.left.rows + missing.rows == whole.rows) length = binning.missing;
  split.left_bins = ~(~split.left_bins << length);
  split.left_bins[binning.missing] = with_missing > 0;
  return split;
}

BinSplit split_categories(const Binning& binning, std::span<const SlopeSum> bins,
                          const SlopeSum& whole, LeastRows least) {
  // Among many subsets, some fit noise. So categories with few rows stay on the right, the others
  // count as if they had more rows with no gradient, and each side must be larger.
  constexpr std::size_t prior_rows = 10;
  const double prior = prior_rows * whole.hessian / whole.rows;
  std::array<std::pair<double, std::size_t>, 256> places;
  std::size_t count = 0;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (bin == binning.codes.size() || bins[bin].rows < std::min(prior_rows, least.usual)) continue;
    places[count++] = {bins[bin].gradient / (bins[bin].hessian + prior + leaf_penalty), bin};
  }
  std::sort(places.begin(), places.begin() + count);
  const auto order = std::span(places).first(count) | std::views::values;
  const bool are_many = count > 4;
  PrefixScan scan(bins, whole, are_many ? least.among_many_categories : least.usual,
                  leaf_penalty + (are_many ? prior : 0));
  const std::size_t lowest = scan.run(order);
  const std::size_t highest = scan.run(order | std::views::reverse);
  BinSplit split = scan.split();
  for (std::size_t index = 0; index < count; ++index) {
    split.left_bins[order[index]] = highest > 0 ? index >= count - highest : index < lowest;
  }
  return split;
}

}  // namespace

BinSplit best_bin_split(const Binning& binning, std::span<const SlopeSum> bins,
                        const SlopeSum& whole, LeastRows least) {
  BinSplit split = binning.edges.empty() ? split_categories(binning, bins, whole, least)
                                         : split_numbers(binning, bins, whole, least.usual);
  if (bins[binning.missing].rows == 0) {
    split.left_bins[binning.missing] = split.left_bins[binning.typical];
  }
  return split;
}

}  // namespace bbxp::learn
