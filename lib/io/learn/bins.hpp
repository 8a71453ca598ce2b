#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "learn/learner.hpp"

namespace bbxp::learn {

/// How one feature's values map to bins. The bin after those of values is for a missing one.
struct Binning {
  /// The top of each bin of numbers. The last is infinity.
  std::vector<double> edges{};
  /// The category in each bin. One more bin holds all the others, which are the rarest.
  std::vector<Code> codes{};
  std::size_t missing = 0;
  std::size_t typical = 0;  ///< The bin of typical_value().
  std::size_t offset = 0;   ///< Of its bins in a histogram.
};

/// A table with a byte for each value. Its rows are numbered by their place in `rows`.
class Bins {
 public:
  /// So many features lie side by side, and their histograms fit the fastest cache together.
  static constexpr std::size_t width = 4;
  using Pack = std::array<std::uint8_t, width>;

  /// Only the first `training` of the rows decide what the bins are.
  Bins(const Job& job, const Rows& rows, std::size_t training);

  /// Features that are always missing fill up the last pack.
  [[nodiscard]] const Binning& binning(std::size_t feature) const { return binnings_[feature]; }
  [[nodiscard]] const std::vector<std::vector<Pack>>& packs() const { return packs_; }
  [[nodiscard]] std::size_t histogram_size() const { return histogram_size_; }

 private:
  std::vector<Binning> binnings_;
  std::vector<std::vector<Pack>> packs_;
  std::size_t histogram_size_ = 0;
};

}  // namespace bbxp::learn
