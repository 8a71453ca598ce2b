#include "queries/scouts.hpp"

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

Scouts::Scouts(const LeafMasks& masks, const Escapes& escapes, const Point& row)
    : forest_(masks.forest()), escapes_(escapes) {
  if (!masks.tuning().scouts) return;
  const Lines at_row(masks, row);
  scouts_.reserve(escapes.goals().size());
  for (const Goal* goal : escapes.goals()) {
    scouts_.push_back({Lines(at_row, goal->weights()), {}});
  }
}

void Scouts::close_cells(Slab& slab, const Box& trial) {
  variable_ = slab.variable();
  const Cell first = forest_.variables[*variable_].first;
  for (std::size_t goal = 0; goal < scouts_.size(); ++goal) {
    std::vector<Cost>& line = scouts_[goal].line;
    // Until they part, the scouts of an interval's two ends see one line with opposite signs.
    if (goal > 0 && scouts_[goal].lines.mirrors(scouts_[goal - 1].lines)) {
      line = scouts_[goal - 1].line;
      for (Cost& cost : line) cost = -cost;
    } else {
      const std::span<const Cost> costs = scouts_[goal].lines.along(*variable_);
      line.assign(costs.begin(), costs.end());
    }
    const Cost certain = escapes_.goals()[goal]->certain();
    for (Cell cell = 0; cell < line.size(); ++cell) {
      if (line[cell] <= certain && trial.contains(first + cell)) slab.close(first + cell);
    }
  }
}

void Scouts::advance(const Box& box) {
  if (!variable_) return;
  const VariableId id = *std::exchange(variable_, std::nullopt);
  const CellRange cells = forest_.variables[id];
  for (std::size_t goal = 0; goal < scouts_.size(); ++goal) {
    Lines& lines = scouts_[goal].lines;
    std::pair<Cost, Cell> best = cheapest(scouts_[goal].line, cells, box);
    if (const Point* const witness = escapes_.witness(goal)) {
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
