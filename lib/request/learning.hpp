#pragma once

// The flags of fit.

#include <map>
#include <string>

#include "bbxp/fit.hpp"
#include "request/flags.hpp"

namespace bbxp::request {

/// With --missing, which goes into the Options.
void declare_columns(Flags& flags, DatasetOptions& table);

struct LearnerFlags {
  void declare(Flags& flags);
  /// Checks the flags against each other.
  [[nodiscard]] FitOptions resolve() const;

  FitOptions fit{};
  bool cross_validates = false;
  /// The flags that were given and that only one learner has, with that learner.
  std::map<std::string, FitOptions::Learner> special{};
};

}  // namespace bbxp::request
