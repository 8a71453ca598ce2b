#pragma once

// The steps of a dialogue in which a reader trades a term's precision for its generality.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "bbxp/queries.hpp"

namespace bbxp {

/// Which of a condition's bounds move.
enum class Edge : std::uint8_t { both, lower, upper };

/// The term with a numerical feature's bounds moved out by so many of the model's thresholds.
Term widen(const Oracle& oracle, const Term& term, std::size_t feature, Edge side = Edge::both,
           std::size_t thresholds = 1);
/// The term with the condition on that feature widened until it admits all that `also` does.
Term widen(const Oracle& oracle, const Term& term, const Condition& also);
/// The term with a feature's bounds moved towards the row's value, and never past it. A category
/// or a missing value is held as it is in the row. The row must meet the condition.
Term narrow(const Oracle& oracle, const Term& term, RowView row, std::size_t feature,
            Edge side = Edge::both, std::size_t thresholds = 1);

/// What a term guarantees.
struct Assessment {
  std::optional<Range> range{};  ///< Empty for a class of a model with several outputs.
  Verdict verdict{};
  Stop stop = Stop::done;  ///< `done` only if the range is exact and the verdict is decided.
  Statistics statistics{};
};

/// Witnesses hold the values of `like` wherever they can.
Assessment assess(const Oracle& oracle, const Term& term, const Target& target, RowView like,
                  const QueryOptions& options = {});
/// The same for the term of an earlier assessment. An exact range is not searched for again.
Assessment reassess(const Oracle& oracle, const Assessment& earlier, const Target& target,
                    RowView like, const QueryOptions& options = {});

struct Drop {
  std::size_t feature = 0;
  Assessment without{};
};

/// What the term guarantees without each of its conditions, the cheapest to lose first: those that
/// the target can spare, then by how far the range leaves the target, and then by its width. The
/// limits are for all together. Those that they left no time to try come last, with no term or
/// range.
std::vector<Drop> rank_drops(const Oracle& oracle, const Term& term, const Target& target,
                             RowView like, const QueryOptions& options = {});

}  // namespace bbxp
