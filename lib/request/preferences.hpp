#pragma once

// The flags that say which of a row's explanations is wanted.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bbxp/concise.hpp"
#include "request/flags.hpp"

namespace bbxp::request {

struct PreferenceFlags {
  void declare(Flags& flags);
  /// Looks the features up, and checks the flags against each other. `data` is the rows of
  /// `data_file`.
  [[nodiscard]] Preferences resolve(const Oracle& oracle, std::span<const Row> data,
                                    const NoticeHandler& notice) const;

  bool smallest = false;
  std::size_t all = 0;
  std::vector<std::pair<std::string, double>> weights{};
  std::vector<std::string> keep{};
  std::vector<std::string> avoid{};
  std::optional<std::string> data_file{};
  bool most_general = false;
  std::optional<double> within{};
};

}  // namespace bbxp::request
