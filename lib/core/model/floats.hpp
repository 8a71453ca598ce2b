#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>

namespace bbxp {

/// The least double from -inf to inf that passes a test which, once passed, all larger ones pass.
template <class Test>
std::optional<double> least_double(Test passes) {
  // Ranks order the doubles as integers do.
  constexpr auto last = std::bit_cast<std::int64_t>(std::numeric_limits<double>::infinity());
  const auto at = [](std::int64_t rank) {
    return rank < 0 ? -std::bit_cast<double>(-rank) : std::bit_cast<double>(rank);
  };
  if (!passes(at(last))) return {};
  std::int64_t failed = -last - 1;
  std::int64_t passed = last;
  while (failed + 1 < passed) {
    const std::int64_t middle = std::midpoint(failed, passed);
    (passes(at(middle)) ? passed : failed) = middle;
  }
  return at(passed);
}

/// The largest power of two that divides the number.
inline double grain_of(double number) {
  if (number == 0) return std::numeric_limits<double>::infinity();
  int exponent = 0;
  const auto digits =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 53));
  return std::ldexp(1.0, exponent - 53 + std::countr_zero(digits));
}

}  // namespace bbxp
