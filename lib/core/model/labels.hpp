#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "bbxp/ensemble.hpp"

namespace bbxp {

/// Of a domain's labels, which have no type of their own.
LabelType type_of_labels(std::span<const std::string> labels);

/// Finds labels exactly; numbers also by value, and Booleans in any letter case or as 0 and 1.
class LabelIndex {
 public:
  LabelIndex(std::span<const std::string> labels, LabelType type);

  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;

 private:
  [[nodiscard]] std::optional<double> value_of(std::string_view text) const;

  LabelType type_;
  std::unordered_map<std::string, std::size_t> by_text_;
  std::map<double, std::size_t> by_value_;
};

}  // namespace bbxp
