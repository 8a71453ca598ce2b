#pragma once

// What the two learners share.

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "bbxp/fit.hpp"

namespace bbxp::limits {
inline constexpr std::size_t fit_rows = 1'000'000'000;
inline constexpr std::size_t fit_classes = 1'000;
/// Squares of sums of these stay finite.
inline constexpr double fit_target = 1e100;
/// Over all of a model's trees. Its file then stays below the size that can be read.
inline constexpr std::size_t fit_leaves = 5'000'000;
inline constexpr std::size_t surrogate_leaves = 100'000;
/// Of one tree. Each holds a histogram while the tree grows.
inline constexpr std::size_t boosted_leaves = 4'096;
}  // namespace bbxp::limits

namespace bbxp::learn {

/// Positions in a Dataset.
using Rows = std::vector<std::uint32_t>;

/// One run of a learner.
struct Job {
  const Dataset& data;
  const FitOptions& options;
  const Ensemble& frame;  ///< The features and classes of the model to be.
  double start = 0;       ///< Its part of the whole fit, for progress.
  double share = 1;

  [[nodiscard]] std::size_t classes() const { return frame.classes.labels.size(); }
  [[nodiscard]] std::size_t outputs() const { return frame.base.size(); }
  [[nodiscard]] bool is_categorical(std::size_t feature) const {
    return frame.features[feature].kind == Feature::Kind::categorical;
  }
  [[nodiscard]] Job part(double from, double to) const {
    return {data, options, frame, start + share * from, share * (to - from)};
  }
  void check_cancel() const;
  void report(double done) const;
  /// Throws Error if the model would be too large.
  static void check_leaves(std::size_t leaves);
};

struct Learned {
  Ensemble ensemble{};
  std::vector<double> gains{};  ///< By feature.
  // Either saves predicting the training rows.
  std::optional<double> total_error{};
  std::vector<double> margins{};  ///< By row and then output.
  double alpha = 0;
  std::vector<PruningStep> pruning_path{};
};

Learned learn_tree(const Job& job, const Rows& rows);
Learned learn_boosting(const Job& job, const Rows& rows);

/// Throws Error for data or options that no learner can take.
void check_request(const Dataset& data, const FitOptions& options);

/// For messages.
std::string title_of(const Dataset& data, std::size_t feature);

/// Its numbers are the same everywhere, which those of the standard distributions are not.
using Random = std::mt19937_64;

/// In random order within each class, so that rows at even steps hold the classes in proportion.
Rows shuffled(const Job& job, Rows rows);

struct Division {
  Rows kept{};
  Rows aside{};
};
/// Sets a random share of the rows aside, rounded down.
Division set_aside(const Job& job, const Rows& rows, double share);

/// Exact if the values are all the same.
double mean_of(const std::vector<double>& values, std::span<const std::uint32_t> rows);

/// The median, or the commonest category. A missing value goes its way at splits that saw none.
double typical_value(const DataColumn& column, std::span<const std::uint32_t> rows);

/// At least `below`, and less than `above`.
double threshold_between(double below, double above);

/// Calls `body` with each index: in parallel, if about `steps` simple steps in all are worth that.
template <class Body>
void for_each_index(std::size_t count, std::size_t steps, const Body& body) {
  constexpr std::size_t worth_sharing = 8'192;
  if (steps >= worth_sharing) return tbb::parallel_for(std::size_t{0}, count, body);
  for (std::size_t index = 0; index < count; ++index) body(index);
}

/// A stable partition with no branch to mispredict. Returns how many pass.
template <class Item, class Test>
std::size_t partition(std::span<Item> items, std::vector<Item>& spare, const Test& passes) {
  if (spare.size() < items.size()) spare.resize(items.size());
  std::size_t passed = 0;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Item item = items[index];
    spare[index - passed] = items[passed] = item;
    passed += passes(item) ? 1 : 0;
  }
  std::copy_n(spare.begin(), items.size() - passed, items.begin() + passed);
  return passed;
}

}  // namespace bbxp::learn
