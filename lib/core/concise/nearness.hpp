#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "concise/data.hpp"
#include "theory/forest.hpp"

namespace bbxp::concise {

/// How near a growing box is to covering the data. At first it covers no row at all, so a row
/// counts in part: `discount` times as much for each variable in which it is outside the box.
class Nearness {
 public:
  Nearness(const Data::Compiled& data, const Forest& forest, const Box& box, double discount);

  /// The fraction by which the total would grow if this cell joined the box.
  [[nodiscard]] double gain(Cell cell) const;
  /// The box has grown in one variable.
  void follow(VariableId id, const Box& before, const Box& after);

 private:
  void raise(std::size_t row, double share);

  std::span<const Point> points_;
  double discount_;
  std::vector<double> shares_;  // For each row.
  std::vector<double> masses_;  // For each cell, the shares of its rows.
  double total_ = 0;
};

}  // namespace bbxp::concise
