#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bbxp/ensemble.hpp"

namespace bbxp {

struct Category {
  Code code = 0;
  std::string label{};  ///< Names a code that the model has no label for. For all or for none.
};

/// What is assumed of one feature. A Boolean feature is an integer from 0 to 1.
struct Assumption {
  std::size_t feature = 0;
  std::optional<double> min{};
  std::optional<double> max{};
  bool integer = false;
  bool never_missing = false;
  /// If not empty, the only values. A numerical feature then reads as a categorical one.
  std::vector<Category> categories{};
};

/// Numerical features that are never missing, of which one is 1 and the others are 0.
struct OneHotGroup {
  std::string name{};
  std::vector<std::size_t> features{};
  std::vector<std::string> labels{};           ///< One for each feature.
  std::optional<std::string> dropped_label{};  ///< If set, all may be 0, and it means this.
};

/// Assumptions on the inputs. A feature is in at most one assumption or group.
struct Domain {
  std::vector<Assumption> assumptions{};
  std::vector<OneHotGroup> groups{};
  /// The names that its file gives to the model's features, if any. They assume nothing.
  std::vector<std::string> columns{};

  [[nodiscard]] bool empty() const { return assumptions.empty() && groups.empty(); }
};

}  // namespace bbxp
