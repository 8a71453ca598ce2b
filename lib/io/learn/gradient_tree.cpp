#include "learn/gradient_tree.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "model/limits.hpp"

namespace bbxp::learn {
namespace {

Node node_of(const Binning& binning, std::uint32_t feature, const BinSplit& split) {
  Node node{.feature = feature,
            .missing_goes_left = split.left_bins[binning.missing],
            .value = split.gain};
  for (std::size_t bin = 0; bin < binning.missing; ++bin) {
    if (!split.left_bins[bin]) continue;
    if (binning.edges.empty()) {
      node.categories.push_back(binning.codes[bin]);
    } else {
      node.threshold = binning.edges[bin];
    }
  }
  return node;
}

}  // namespace

GradientGrower::GradientGrower(const Job& job, const Bins& bins, LeastRows least)
    : job_(job),
      bins_(bins),
      least_(least),
      gathered_(bins.packs().front().size()),
      smaller_splits_(job.data.columns.size()),
      larger_splits_(job.data.columns.size()) {}

bool GradientGrower::may_split(const Leaf& leaf) const {
  return leaf.depth < job_.options.max_depth.value_or(limits::depth) &&
         leaf.drawn.size() >= std::max(job_.options.min_split, 2 * least_.usual);
}

void GradientGrower::fill_pack(std::size_t pack, Leaf& leaf) const {
  std::array<SlopeSum*, Bins::width> lanes{};
  for (std::size_t lane = 0; lane < Bins::width; ++lane) {
    const Binning& binning = bins_.binning(pack * Bins::width + lane);
    lanes[lane] = &leaf.histogram[binning.offset];
    std::fill_n(lanes[lane], binning.missing + 1, SlopeSum{});
  }
  const Bins::Pack* const packs = bins_.packs()[pack].data();
  const Slope* slope = gathered_.data();
  for (const auto row : leaf.drawn) {
    const Bins::Pack bins = packs[row];
    const SlopeSum own{slope->gradient, slope->hessian, 1};
    ++slope;
    for (std::size_t lane = 0; lane < Bins::width; ++lane) lanes[lane][bins[lane]] += own;
  }
}

void GradientGrower::examine(Leaf& smaller, Leaf* larger) {
  if (free_histograms_.empty()) free_histograms_.emplace_back(bins_.histogram_size());
  smaller.histogram = std::move(free_histograms_.back());
  free_histograms_.pop_back();
  std::ranges::transform(smaller.drawn, gathered_.begin(), [&](auto row) { return slopes_[row]; });

  const std::size_t features = smaller_splits_.size();
  const auto search = [&](const Leaf& leaf, const Binning& binning) {
    if (!may_split(leaf)) return BinSplit{};
    const auto bins = std::span(leaf.histogram).subspan(binning.offset, binning.missing + 1);
    return best_bin_split(binning, bins, leaf.sum, least_);
  };
  const std::size_t steps = features * smaller.drawn.size() + 4 * bins_.histogram_size();
  for_each_index(bins_.packs().size(), steps, [&](std::size_t pack) {
    fill_pack(pack, smaller);
    const std::size_t end = std::min(features, (pack + 1) * Bins::width);
    for (std::size_t feature = pack * Bins::width; feature < end; ++feature) {
      const Binning& binning = bins_.binning(feature);
      smaller_splits_[feature] = search(smaller, binning);
      if (larger == nullptr) continue;
      for (std::size_t bin = binning.offset; bin <= binning.offset + binning.missing; ++bin) {
        larger->histogram[bin] = larger->histogram[bin] - smaller.histogram[bin];
      }
      larger_splits_[feature] = search(*larger, binning);
    }
  });
  choose_split(smaller, smaller_splits_);
  if (larger != nullptr) choose_split(*larger, larger_splits_);
}

void GradientGrower::choose_split(Leaf& leaf, std::span<const BinSplit> splits) {
  const auto best = std::ranges::max_element(splits, {}, &BinSplit::gain);
  if (best->gain <= job_.options.min_improvement * static_cast<double>(drawn_.size())) {
    return release_histogram(leaf);
  }
  leaf.feature = best - splits.begin();
  leaf.split = *best;
}

void GradientGrower::release_histogram(Leaf& leaf) {
  if (!leaf.histogram.empty()) free_histograms_.push_back(std::exchange(leaf.histogram, {}));
}

GradientGrower::Leaf GradientGrower::divide(Leaf& leaf, Tree& tree) {
  const BinSplit split = std::exchange(leaf.split, {});
  const Binning& binning = bins_.binning(leaf.feature);
  const auto first_child = static_cast<std::uint32_t>(tree.nodes.size());
  tree.nodes.resize(first_child + 2);
  Node& node = tree.nodes[leaf.node] = node_of(binning, leaf.feature, split);
  node.left = first_child;
  node.right = first_child + 1;

  std::array<bool, 256> is_left{};
  for (std::size_t bin = 0; bin <= binning.missing; ++bin) is_left[bin] = split.left_bins[bin];
  const Bins::Pack* const packs = bins_.packs()[leaf.feature / Bins::width].data();
  const std::size_t lane = leaf.feature % Bins::width;
  const auto split_off = [&](std::span<std::uint32_t>& rows) {
    const std::size_t left =
        partition(rows, spare_, [&](auto row) { return is_left[packs[row][lane]]; });
    return std::exchange(rows, rows.first(left)).subspan(left);
  };
  Leaf right{node.right, ++leaf.depth, split_off(leaf.drawn), split_off(leaf.others),
             leaf.sum - split.left};
  leaf.node = node.left;
  leaf.sum = split.left;
  return right;
}

Tree GradientGrower::grow(const Rows& drawn, const Rows& others, std::span<const Slope> slopes,
                          std::span<double> margins) {
  drawn_ = drawn;
  others_ = others;
  slopes_ = slopes;
  Tree tree{.nodes = {Node{}}};
  std::vector<Leaf> leaves{{.drawn = drawn_, .others = others_}};
  for (const auto row : drawn) leaves[0].sum += {slopes[row].gradient, slopes[row].hessian, 1};
  examine(leaves[0], nullptr);

  std::priority_queue<std::pair<double, std::size_t>> by_gain;
  by_gain.emplace(leaves[0].split.gain, 0);
  while (by_gain.top().first > 0 && leaves.size() < job_.options.max_leaves) {
    const std::size_t chosen = by_gain.top().second;
    by_gain.pop();
    leaves.push_back(divide(leaves[chosen], tree));
    Leaf* smaller = &leaves.back();
    Leaf* larger = &leaves[chosen];
    if (smaller->drawn.size() > larger->drawn.size()) {
      std::swap(smaller, larger);
      larger->histogram.swap(smaller->histogram);
    }
    if (may_split(*larger) && leaves.size() < job_.options.max_leaves) {
      examine(*smaller, larger);
    } else {
      release_histogram(*larger);
    }
    for (const std::size_t index : {chosen, leaves.size() - 1}) {
      by_gain.emplace(leaves[index].split.gain, index);
    }
  }

  for (Leaf& leaf : leaves) {
    release_histogram(leaf);
    const double step = -leaf.sum.gradient / (leaf.sum.hessian + leaf_penalty);
    const double value = tree.nodes[leaf.node].value = job_.options.learning_rate * step + 0.0;
    for (const auto rows : {leaf.drawn, leaf.others}) {
      for (const auto row : rows) margins[row] += value;
    }
  }
  return tree;
}

}  // namespace bbxp::learn
