#pragma once

// Queries as mixed-integer linear programs, in the LP format that CBC, GLPK and HiGHS read.

#include <cstdint>
#include <iosfwd>

#include "bbxp/oracle.hpp"

namespace bbxp {

struct LpOptions {
  /// `paper` has a binary for each leaf and a row for each path. `split` is stronger: its leaves
  /// are continuous, and it has two rows for each condition of a tree.
  enum class Formulation : std::uint8_t { paper, split };

  Formulation formulation = Formulation::split;
  /// How far outside its target a check looks, in the margin's units. Positive.
  double epsilon = 1e-4;
};

enum class End : std::uint8_t { min, max };

/// A check: feasible if a row under the term has its margin at least epsilon outside the target,
/// which is an interval or a class of a model with one output.
void write_lp(std::ostream& out, const Oracle& oracle, const Term& term, const Target& target,
              const LpOptions& options = {});

/// An end of a range: the optimum is the margin of the least or greatest prediction under the term.
void write_lp(std::ostream& out, const Oracle& oracle, const Term& term, End end,
              const LpOptions& options = {});

}  // namespace bbxp
