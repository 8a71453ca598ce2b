#pragma once

// How tables spell what is neither a number nor a label.

#include <cstddef>
#include <optional>
#include <string_view>

namespace bbxp {

/// Without the spaces, no-break spaces and tabs around it.
std::string_view trim_cell(std::string_view cell);

bool spells_missing(std::string_view text);

/// `true` or `false`, in any letter case.
std::optional<bool> parse_truth(std::string_view text);

/// pandas and R leave the index without a name, and pandas reads that back as "Unnamed: 0".
inline bool is_unnamed(std::string_view name) {
  return name.empty() || name.starts_with("Unnamed: ");
}

/// N, for the names fN and Column_N that frameworks give to features without one.
std::optional<std::size_t> position_in_name(std::string_view name);

}  // namespace bbxp
