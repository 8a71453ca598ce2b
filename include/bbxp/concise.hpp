#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bbxp/queries.hpp"

namespace bbxp {

/// Real rows, compiled for one oracle. It is immutable: copies are cheap, and threads may share
/// one.
class Data {
 public:
  /// Throws Error if there is no row, or one that the model does not accept.
  Data(const Oracle& oracle, std::span<const Row> rows);

  [[nodiscard]] std::size_t size() const;
  /// How many of the rows are outside the domain. No term covers those.
  [[nodiscard]] std::size_t outside_domain() const;

  /// For the library's own use.
  struct Compiled;
  [[nodiscard]] const Compiled& compiled() const { return *compiled_; }

 private:
  std::shared_ptr<const Compiled> compiled_;
};

/// Which of a row's many explanations is wanted. Features are indices in Oracle::features().
struct Preferences {
  std::vector<std::size_t> keep{};   ///< Each has a condition, if any tree tests it.
  std::vector<std::size_t> avoid{};  ///< None has a condition.
  bool smallest = false;             ///< The least total weight.
  std::size_t all = 0;  ///< List up to this many minimal sets of features. It implies `smallest`.
  /// From 1e-6 to 1e6, and rounded to six decimals. Any other feature weighs 1.
  std::map<std::size_t, double> weights{};
  std::optional<Data> data{};  ///< Cover as many of these rows as the other preferences allow.
  /// Go on until it is proven that no explanation covers more of them. Otherwise the search for one
  /// is brief.
  bool most_general = false;
  /// Speak only of rows whose numerical features are each within this percentage of their spread in
  /// `data` (the greatest value minus the least) from the row.
  std::optional<double> within{};

  [[nodiscard]] bool wants_smallest() const { return smallest || all > 0; }
};

/// Sets of features that guarantee the target when they are held as in the row (Oracle::keep), in
/// the neighbourhood if there is one, that have none to avoid, and none to spare but those to keep.
struct FeatureSets {
  std::vector<std::vector<std::size_t>> sets{};  ///< Lightest first.
  bool complete = false;                         ///< There is no other.
  /// Features that are proven to be in every such set, listed or not, and in none.
  std::vector<std::size_t> in_all{};
  std::vector<std::size_t> in_none{};
};

struct ConciseExplanation {
  /// True as it stands: its term is the neighbourhood and the local term together. It is not
  /// `minimal` if there is a neighbourhood, or if a feature to keep could be dropped.
  Explanation explanation{};
  Term neighbourhood{};  ///< Of `within`, with each bound moved out to the next threshold.
  Term local_term{};     ///< What the term asks beyond the neighbourhood.

  /// Whether any explanation avoids the features; empty if a limit left it undecided. Unless it is
  /// true, the term holds every feature as in the row, and the fields after `witness` are not set.
  std::optional<bool> exists{};
  std::optional<Row> witness{};  ///< Differs only in features to avoid, and leaves the target.

  double total_weight = 0;  ///< Of the local term's features.
  double bound = 0;         ///< With `smallest`: no explanation that is wanted weighs less.
  bool smallest = false;    ///< With `smallest`: the two are equal.
  FeatureSets all{};
  std::size_t covered = 0;  ///< The rows of the data that the term covers.
  /// With data: no explanation that is wanted covers more. Those compared are the smallest if that
  /// is asked for, and hold the features to keep as in the row.
  bool most_general = false;
};

/// An explanation that suits the preferences. With none, it is that of explain().
ConciseExplanation explain_concisely(const Oracle& oracle, RowView row, const Target& target,
                                     const Preferences& preferences,
                                     const QueryOptions& options = {});

}  // namespace bbxp
