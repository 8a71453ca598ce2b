#include "queries/warm_starts.hpp"

#include <algorithm>
#include <utility>

namespace bbxp {
namespace {

/// The box's cheapest cell on a line, with its cost.
std::pair<Cost, Cell> cheapest(std::span<const Cost> line, CellRange cells, const Box& box) {
  std::pair<Cost, Cell> best{impossible, 0};
  const CellRange inside = box.hull(cells);
  for (Cell cell = inside.first; cell < inside.end; ++cell) {
    if (box.contains(cell)) best = std::min(best, {line[cell - cells.first], cell});
  }
  return best;
}

}  // namespace

WarmStarts::WarmStarts(const LeafMasks& masks, const Violations& violations, const Point& row)
    : forest_(masks.forest()), violations_(violations) {
  if (!masks.tuning().warm_starts) return;
  const Neighbours at_row(masks, row);
  warm_starts_.reserve(violations.goals().size());
  for (const Goal* goal : violations.goals()) {
    warm_starts_.push_back({Neighbours(at_row, goal->weights()), {}});
  }
}

void WarmStarts::close_cells(Extension& extension, const Box& trial) {
  variable_ = extension.variable();
  const Cell first = forest_.variables[*variable_].first;
  for (std::size_t goal = 0; goal < warm_starts_.size(); ++goal) {
    std::vector<Cost>& line = warm_starts_[goal].line;
    // Until they part, the rows of an interval's two ends see one line with opposite signs.
    if (goal > 0 && warm_starts_[goal].lines.mirrors(warm_starts_[goal - 1].lines)) {
      line = warm_starts_[goal - 1].line;
      for (Cost& cost : line) cost = -cost;
    } else {
      const std::span<const Cost> costs = warm_starts_[goal].lines.along(*variable_);
      line.assign(costs.begin(), costs.end());
    }
    const Cost certain = violations_.goals()[goal]->certain();
    for (Cell cell = 0; cell < line.size(); ++cell) {
      if (line[cell] <= certain && trial.contains(first + cell)) extension.close(first + cell);
    }
  }
}

void WarmStarts::advance(const Box& box) {
  if (!variable_) return;
  const VariableId id = *std::exchange(variable_, std::nullopt);
  const CellRange cells = forest_.variables[id];
  for (std::size_t goal = 0; goal < warm_starts_.size(); ++goal) {
    Neighbours& lines = warm_starts_[goal].lines;
    std::pair<Cost, Cell> best = cheapest(warm_starts_[goal].line, cells, box);
    if (const Point* const witness = violations_.witness(goal)) {
      before_ = lines.point();
      lines.move_to(*witness);
      const std::pair<Cost, Cell> rival = cheapest(lines.along(id), cells, box);
      if (rival < best) {
        best = rival;
      } else {
        lines.move_to(before_);
      }
    }
    lines.move(id, best.second);
  }
}

}  // namespace bbxp
