#include "learn/bins.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>

#include "model/arithmetic.hpp"

namespace bbxp::learn {
namespace {

constexpr std::size_t most_bins = 255;
constexpr std::size_t most_sampled = 200'000;

/// A bin for each value if there are few enough, and otherwise bins of about equal counts.
std::vector<double> edges_of(const DataColumn& column, const Rows& sample) {
  std::vector<double> values;
  for (const auto row : sample) {
    if (!std::isnan(column.values[row])) values.push_back(column.values[row]);
  }
  boost::sort::pdqsort(values.begin(), values.end());
  std::vector<std::size_t> ends;  // Of each run of one value.
  for (std::size_t end = 1; end <= values.size(); ++end) {
    if (end == values.size() || values[end] != values[end - 1]) ends.push_back(end);
  }
  std::vector<double> edges;
  for (std::size_t run = 0, begin = 0; run + 1 < ends.size(); ++run) {
    const std::size_t bins_left = most_bins - edges.size();
    if (bins_left == 1) break;
    // A value that fills a bin by itself starts one.
    const std::size_t largest = std::max(ends[run] - begin, ends[run + 1] - ends[run]);
    if (ends.size() - run > bins_left && largest * bins_left < values.size() - begin) continue;
    begin = ends[run];
    edges.push_back(threshold_between(values[begin - 1], values[begin]));
  }
  edges.push_back(infinity);
  return edges;
}

std::vector<Code> commonest_codes(const DataColumn& column, const Rows& sample) {
  std::vector<std::size_t> counts(column.feature.labels.size());
  for (const auto row : sample) {
    if (!std::isnan(column.values[row])) ++counts[static_cast<std::size_t>(column.values[row])];
  }
  std::vector<Code> codes(counts.size());
  std::iota(codes.begin(), codes.end(), 0);
  std::ranges::stable_sort(codes, std::greater(), [&](Code code) { return counts[code]; });
  codes.resize(std::min(codes.size(), most_bins - 1));
  return codes;
}

/// Decides the bins of a column, and writes its values into one lane of the packs.
Binning bin_column(const DataColumn& column, const Rows& sample, const Rows& rows,
                   std::vector<Bins::Pack>& packs, std::size_t lane) {
  Binning binning;
  const auto fill = [&](std::size_t missing, const auto& bin_of) {
    binning.missing = missing;
    binning.typical = bin_of(typical_value(column, sample));
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const double value = column.values[rows[index]];
      packs[index][lane] = std::isnan(value) ? missing : bin_of(value);
    }
  };
  if (column.feature.kind == Feature::Kind::categorical) {
    binning.codes = commonest_codes(column, sample);
    std::vector<std::uint8_t> bins(column.feature.labels.size() + 1, binning.codes.size());
    for (std::size_t bin = 0; bin < binning.codes.size(); ++bin) bins[binning.codes[bin]] = bin;
    fill(binning.codes.size() + 1, [&](double code) { return bins[static_cast<Code>(code)]; });
  } else {
    binning.edges = edges_of(column, sample);
    std::vector<double> padded = binning.edges;
    padded.resize(most_bins, infinity);
    // A search of fixed length has no branch to mispredict.
    fill(binning.edges.size(), [&](double value) {
      std::size_t bin = 0;
      for (std::size_t step = (most_bins + 1) / 2; step > 0; step /= 2) {
        bin += step * static_cast<std::size_t>(padded[bin + step - 1] < value);
      }
      return bin;
    });
  }
  return binning;
}

}  // namespace

Bins::Bins(const Job& job, const Rows& rows, std::size_t training)
    : packs_((job.data.columns.size() + width - 1) / width) {
  Rows sample;
  Random random(job.options.seed);
  for (std::size_t index = 0; index < training; ++index) {
    if (random() % training < most_sampled) sample.push_back(rows[index]);
  }
  const std::vector<DataColumn>& columns = job.data.columns;
  binnings_.resize(packs_.size() * width);
  for_each_index(packs_.size(), 8 * columns.size() * rows.size(), [&](std::size_t pack) {
    job.check_cancel();
    packs_[pack].resize(rows.size());
    for (std::size_t lane = 0; lane < width && pack * width + lane < columns.size(); ++lane) {
      const std::size_t feature = pack * width + lane;
      binnings_[feature] = bin_column(columns[feature], sample, rows, packs_[pack], lane);
    }
  });
  for (Binning& binning : binnings_) {
    binning.offset = histogram_size_;
    histogram_size_ += binning.missing + 1;
  }
}

}  // namespace bbxp::learn
