#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "checker/forest.hpp"

namespace bbxp::checker {

/// For each tree of a Forest, its least and its greatest leaf in some box.
using Extremes = std::span<const Interval>;

/// One way to leave a target. A proof shows that no row of a box leaves it in this way.
struct Violation {
  /// A row's cost is the sum of its leaves, each times its output's weight, divided by `tick` and
  /// rounded down. A row with this violation costs at most `cutoff`.
  std::vector<std::int8_t> weights;
  double tick = 1;
  std::int64_t cutoff = 0;
  /// True only if no row with such leaves has it. It adds them as the framework does.
  std::function<bool(Extremes)> is_refuted;
  /// A hint for provers: a box may be refuted even if its rows cost far less than the cutoff.
  bool is_loose = false;
};

/// Past the least sum that the target allows, and past the greatest; or to each rival class in
/// turn. They are valid within the box, for as long as the setting and the forest live.
std::vector<Violation> violations_of(const Target& target, const Setting& setting,
                                     const Forest& forest, const Box& box);

}  // namespace bbxp::checker
