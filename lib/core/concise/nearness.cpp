#include "concise/nearness.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bbxp::concise {
namespace {

/// More rows would slow each step, and hardly change it.
constexpr std::size_t most_guiding_rows = 10'000;
/// A row that is outside the box in every variable must not underflow.
constexpr double least_share = 1e-300;

}  // namespace

Nearness::Nearness(const Data::Compiled& data, const Forest& forest, const Box& box,
                   double discount)
    : points_(data.points.data(), std::min(data.points.size(), most_guiding_rows)),
      shares_(points_.size()),
      masses_(forest.cell_count()) {
  const auto tested = std::ranges::count_if(forest.variables, [](auto v) { return v.size() > 1; });
  discount_ = std::max(discount, std::pow(least_share, 1 / static_cast<double>(tested + 1)));
  for (std::size_t row = 0; row < points_.size(); ++row) {
    const auto misses =
        std::ranges::count_if(points_[row], [&](Cell cell) { return !box.contains(cell); });
    raise(row, std::pow(discount_, misses));
  }
}

double Nearness::gain(Cell cell) const {
  return masses_[cell] == 0 ? 0 : masses_[cell] / total_ * (1 / discount_ - 1);
}

void Nearness::follow(VariableId id, const Box& before, const Box& after) {
  for (std::size_t row = 0; row < points_.size(); ++row) {
    const Cell cell = points_[row][id];
    if (after.contains(cell) && !before.contains(cell)) raise(row, shares_[row] / discount_);
  }
}

void Nearness::raise(std::size_t row, double share) {
  const double rise = share - std::exchange(shares_[row], share);
  total_ += rise;
  for (const Cell cell : points_[row]) masses_[cell] += rise;
}

}  // namespace bbxp::concise
