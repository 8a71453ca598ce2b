#pragma once

#include <cstddef>

#include "bbxp/ensemble.hpp"

namespace bbxp::limits {

inline constexpr std::size_t features = 1'000'000;
inline constexpr std::size_t outputs = 10'000;
inline constexpr std::size_t trees = 1'000'000;
inline constexpr std::size_t nodes = 50'000'000;
inline constexpr std::size_t depth = 4'000;
/// Codes stay below this, where a float still holds every integer.
inline constexpr Code codes = 1 << 24;

}  // namespace bbxp::limits
