#pragma once

#include <optional>
#include <vector>

#include "queries/violations.hpp"
#include "search/neighbours.hpp"

namespace bbxp {

/// For each violation of the target, the row of G's box that is known to come closest to it.
/// Moving such a row into an extension finds most of the extension's witnesses with no search.
class WarmStarts {
 public:
  WarmStarts(const LeafMasks& masks, const Violations& violations, const Point& row);

  /// Closes the cells in which such a row leaves the target. The goals are aimed at the box
  /// `trial`, and say nothing of rows outside it.
  void close_cells(Extension& extension, const Box& trial);
  /// Follows the box, which may have grown in that extension, and learns from the search's
  /// witnesses.
  void advance(const Box& box);

 private:
  struct WarmStart {
    Neighbours lines;
    std::vector<Cost> line;
  };

  const Forest& forest_;
  const Violations& violations_;
  std::vector<WarmStart> warm_starts_;
  std::optional<VariableId> variable_;  // That the lines are along.
  Point before_;
};

}  // namespace bbxp
