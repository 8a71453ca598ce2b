#pragma once

#include <optional>
#include <vector>

#include "queries/escapes.hpp"
#include "search/lines.hpp"

namespace bbxp {

/// For each way out of the target, the row of G's box that is known to come closest to it.
/// Moving such a row into a slab finds most of the slab's witnesses with no search.
class Scouts {
 public:
  Scouts(const LeafMasks& masks, const Escapes& escapes, const Point& row);

  /// Closes the cells in which a scout leaves the target. The goals are aimed at the box `trial`,
  /// and say nothing of rows outside it.
  void close_cells(Slab& slab, const Box& trial);
  /// Follows the box, which may have grown in that slab, and learns from the search's witnesses.
  void advance(const Box& box);

 private:
  struct Scout {
    Lines lines;
    std::vector<Cost> line;
  };

  const Forest& forest_;
  const Escapes& escapes_;
  std::vector<Scout> scouts_;
  std::optional<VariableId> variable_;  // That the lines are along.
  Point before_;
};

}  // namespace bbxp
