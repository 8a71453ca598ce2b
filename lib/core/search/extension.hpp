#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "theory/box.hpp"

namespace bbxp {

/// The cells of one variable that G would like to add to a term. A search closes each that it
/// finds a witness in, and goes on with the rest. Any thread may close a cell.
class Extension {
 public:
  /// Starts with no cell closed. The term can only grow through adjacent `ordered` cells, away
  /// from `anchor`: closing one of those closes all that lie beyond it.
  void reset(VariableId variable, CellRange cells, CellRange ordered, Cell anchor);

  [[nodiscard]] VariableId variable() const { return variable_; }
  [[nodiscard]] bool is_open(Cell cell) const;
  /// Grows each time that a cell is closed.
  [[nodiscard]] std::uint32_t closings() const { return closings_; }

  void close(Cell cell);
  /// Removes the closed cells from the box, and says whether any is left.
  bool narrow(Box& box) const;

 private:
  VariableId variable_ = 0;
  CellRange cells_;
  CellRange ordered_;
  Cell anchor_ = 0;
  std::atomic<Cell> first_open_ = 0;  // Of the ordered cells.
  std::atomic<Cell> end_open_ = 0;
  std::vector<std::atomic<bool>> closed_;  // The others, which follow them.
  std::atomic<std::uint32_t> closings_ = 0;
};

}  // namespace bbxp
