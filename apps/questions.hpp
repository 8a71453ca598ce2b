#pragma once

// From flags to the term and the target of a query.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "inputs.hpp"

namespace bbxp::cli {

inline constexpr double default_radius = 2.5;

/// --output or, for a binary classifier with an output for each class, the second class's.
std::optional<std::size_t> wanted_output(const Inputs& inputs);

/// An oracle for questions about a class, or about a number. Throws Error, once and not for each
/// row, if the flags do not say which number.
Oracle oracle_for(const Inputs& inputs, bool about_class);

struct Goal {
  Target target;
  bool below_cutoff = false;  ///< The interval ends just under a cutoff.
};

/// With no flag: the row's class for a classifier, and otherwise the default radius.
Goal goal_of(const TargetOptions& flags, const Oracle& oracle, RowView row = {});

/// The conditions of --where, and those that --keep or --free take from a row.
class TermFlags {
 public:
  TermFlags(const Options& options, const Oracle& oracle);

  [[nodiscard]] Term term(const Oracle& oracle, RowView row = {}) const;
  /// The features of --free, if the term leaves them wholly free.
  [[nodiscard]] std::span<const std::size_t> freed() const;

 private:
  Term where_;
  std::vector<std::size_t> named_;
  bool frees_;
};

}  // namespace bbxp::cli
