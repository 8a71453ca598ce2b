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
  scouts_.reserve(escapes.goals().size());
  for (const Goal* goal : escapes.goals()) {
    scouts_.push_back({Lines(masks, goal->weights()), {}});
    scouts_.back().lines.move_to(row);
  }
}

void Scouts::close_cells(Slab& slab, const Box& trial) {
  variable_ = slab.variable();
  const Cell first = forest_.variables[*variable_].first;
  for (std::size_t goal = 0; goal < scouts_.size(); ++goal) {
    const std::span<const Cost> line = scouts_[goal].lines.along(*variable_);
    scouts_[goal].line.assign(line.begin(), line.end());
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
