#pragma once

// What must always hold in the search. Builds without NDEBUG work it out again, slowly and in 64
// bits, and throw std::logic_error if it does not.

#include <cstdint>
#include <vector>

#include "search/subproblem.hpp"

namespace bbxp {

#ifdef NDEBUG
inline constexpr bool checks_invariants = false;
#else
inline constexpr bool checks_invariants = true;
#endif

/// The child's selections and cells agree with its box, and rows cost what they did in the parent.
void check_restriction(const Subproblem& parent, const Subproblem& child, Weights weights);

/// Notes a good row before a sweep that may delete what costs more than `limit`.
class SweepCheck {
 public:
  SweepCheck(const Subproblem& problem, Cost limit) : problem_(problem), limit_(limit) {
    if constexpr (checks_invariants) find_row();
  }

  /// The bound does not pass that row, which is still there. It follows from the shifts, so they
  /// cancel, and no sum of them has left 32 bits.
  void confirm(Cost bound) const {
    if constexpr (checks_invariants) check(bound);
  }

 private:
  void find_row();
  void check(Cost bound) const;

  const Subproblem& problem_;
  Cost limit_;
  std::vector<std::uint32_t> row_;
  Cost cost_ = impossible;
};

}  // namespace bbxp
