#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>

namespace bbxp::test {

/// A set of axes, or of variables.
using Mask = std::uint32_t;

template <class Run>
void for_each_seed(std::uint32_t count, Run run) {
  const char* const scale = std::getenv("BBXP_TEST_SCALE");
  const double end = count * (scale == nullptr ? 1 : std::atof(scale));
  for (std::uint32_t seed = 0; seed < end && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    run(seed);
  }
}

/// The least sets of `choices` that, with `given`, hit every core.
inline std::set<Mask> minimal_hitting_sets(const std::set<Mask>& cores, Mask choices,
                                           Mask given = 0) {
  const auto suffices = [&](Mask set) {
    return std::ranges::all_of(cores, [&](Mask one) { return (one & (set | given)) != 0; });
  };
  std::set<Mask> sets;
  for (Mask set = 0; set <= choices; ++set) {
    bool is_minimal = (set & ~choices) == 0 && suffices(set);
    for (Mask rest = set; rest != 0 && is_minimal; rest &= rest - 1)
      is_minimal = !suffices(set & ~(rest & -rest));
    if (is_minimal) sets.insert(set);
  }
  return sets;
}

}  // namespace bbxp::test
