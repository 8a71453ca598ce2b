#pragma once

#include <string>

#include "bbxp/counterfactual.hpp"
#include "notation/subject.hpp"

namespace bbxp::report {

/// What was asked for, beyond the target.
struct Asked {
  const CounterfactualOptions& options;  ///< With its scales filled in.
  std::string_view data{};               ///< The name of the file that gave the scales, if one did.
  bool below_cutoff = false;             ///< As in Explained.
};

Entry counterfactual(Format format, const Subject& subject, const Oracle& oracle,
                     const Asked& asked, const Counterfactual& found);

}  // namespace bbxp::report
