#pragma once

// The flags that say what a counterfactual is to do, and what it may change.

#include <span>
#include <string>
#include <vector>

#include "bbxp/counterfactual.hpp"
#include "request/flags.hpp"

namespace bbxp::request {

struct ChangeFlags {
  /// With --where and the flags of a target.
  void declare(Flags& flags);
  /// Refuses a mistake once, and not for each row. `data` is the rows of `data_file`.
  [[nodiscard]] CounterfactualOptions resolve(const Options& options, const Oracle& oracle,
                                              std::span<const Row> data) const;

  CounterfactualOptions plain{};  ///< Those that need no model to be read.
  std::vector<std::string> keep{};
  std::vector<std::string> only_up{};
  std::vector<std::string> only_down{};
  std::string data_file{};
};

}  // namespace bbxp::request
