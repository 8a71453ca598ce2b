#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/deadline.hpp"
#include "search/scores.hpp"
#include "search/subproblem.hpp"
#include "search/tuning.hpp"
#include "theory/forest.hpp"

namespace bbxp {

/// A forest compiled for the search: the subproblem that all others are restrictions of.
///
/// A large tree becomes several pieces, and a selector variable says which of them holds the row's
/// leaf; the others then take an extra leaf that costs nothing. Selectors come after the theory's
/// variables, and their cells after its cells.
class LeafMasks {
 public:
  LeafMasks(const Forest& forest, std::size_t outputs, Precision sum, const Tuning& tuning,
            const Deadline& deadline = {});

  [[nodiscard]] const Forest& forest() const { return forest_; }
  [[nodiscard]] const Scores& scores() const { return scores_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  /// Its leaves hold scores: a restriction turns them into costs.
  [[nodiscard]] const Subproblem& whole() const { return whole_; }
  /// For each tree of whole(), the forest's tree that it is, or is a piece of.
  [[nodiscard]] const std::vector<std::uint32_t>& origins() const { return origins_; }

 private:
  const Forest& forest_;
  Tuning tuning_;
  Scores scores_;
  Subproblem whole_;
  std::vector<std::uint32_t> origins_;
};

}  // namespace bbxp
