#include "queries/workspace.hpp"

namespace bbxp {

std::vector<Point> Workspace::starts_in(const Box& box) const {
  const Forest& forest = oracle.compiled().theory.forest();
  std::vector<Point> starts = witnesses;
  if (starts.empty()) forest.first_point(box, starts.emplace_back());
  for (Point& point : starts) {
    for (VariableId id = 0; id < point.size(); ++id) {
      if (!box.contains(point[id])) point[id] = box.first_in(forest.variables[id]);
    }
  }
  return starts;
}

}  // namespace bbxp
