#pragma once

#include <cstdint>

namespace bbxp {

/// When each technique comes in. No answer depends on these: tests set them to force a technique
/// on.
struct Tuning {
  /// A larger tree is cut into pieces, since its masks grow with the square of its leaves.
  std::uint32_t piece_leaves = 1024;
  /// The nodes of one depth-first dive, after which the search returns to its best open node.
  std::uint64_t dive_nodes = 64;
  /// The work, in segments, that a search does on its own thread before it spawns tasks.
  std::uint64_t serial_work = 20'000;
  bool ascent = true;
};

}  // namespace bbxp
