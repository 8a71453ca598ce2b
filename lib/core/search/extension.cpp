#include "search/extension.hpp"

namespace bbxp {

void Extension::reset(VariableId variable, CellRange cells, CellRange ordered, Cell anchor) {
  variable_ = variable;
  cells_ = cells;
  ordered_ = ordered;
  anchor_ = anchor;
  first_open_ = ordered.first;
  end_open_ = ordered.end;
  const Cell others = cells.end - ordered.end;
  if (closed_.size() < others) closed_ = std::vector<std::atomic<bool>>(others);
  for (Cell index = 0; index < others; ++index)
    closed_[index].store(false, std::memory_order_relaxed);
  closings_ = 0;
}

bool Extension::is_open(Cell cell) const {
  if (cell >= ordered_.end) return !closed_[cell - ordered_.end];
  return first_open_ <= cell && cell < end_open_;
}

void Extension::close(Cell cell) {
  if (!is_open(cell)) return;
  if (cell >= ordered_.end) {
    closed_[cell - ordered_.end] = true;
  } else if (cell < anchor_) {
    for (Cell first = first_open_; first <= cell;)
      first_open_.compare_exchange_weak(first, cell + 1);
  } else {
    for (Cell end = end_open_; end > cell;) end_open_.compare_exchange_weak(end, cell);
  }
  ++closings_;
}

bool Extension::narrow(Box& box) const {
  box.remove(CellRange{ordered_.first, first_open_});
  box.remove(CellRange{end_open_, ordered_.end});
  for (Cell cell = ordered_.end; cell < cells_.end; ++cell) {
    if (!is_open(cell)) box.remove(cell);
  }
  return box.meets(cells_);
}

}  // namespace bbxp
