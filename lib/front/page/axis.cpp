#include "page/axis.hpp"

#include <algorithm>
#include <cmath>

#include "model/features.hpp"
#include "notation/digits.hpp"
#include "text/numbers.hpp"

namespace bbxp::page {

void Extent::add(double value) {
  if (std::abs(value) < far_out) span_ = {std::min(span_.lo, value), std::max(span_.hi, value)};
}

Axis::Axis(const Extent& extent) {
  const auto [lo, hi] = extent.span();
  const double size = std::max(std::abs(lo), std::abs(hi));
  // LightGBM writes zero as 1e-35.
  const bool is_point = hi - lo <= size * 1e-12 || size < 1e-30;
  const double room = is_point ? std::max(size / 2, 1.0) : (hi - lo) * 0.07;
  ends_ = {lo - room, hi + room};
}

double Axis::percent(double value) const {
  return std::clamp((value - ends_.lo) / (ends_.hi - ends_.lo), 0.0, 1.0) * 100;
}

std::vector<Axis::Tick> Axis::ticks(bool whole_numbers) const {
  constexpr std::size_t most_ticks = 7;
  constexpr std::size_t most_letters = 38;
  const double width = ends_.hi - ends_.lo;
  const double finest = std::pow(10.0, std::floor(std::log10(width / most_ticks)));
  for (double power = whole_numbers ? std::max(finest, 1.0) : finest;; power *= 10) {
    for (const double step : {power, 2 * power, 5 * power}) {
      std::vector<Tick> ticks;
      std::size_t letters = 0;
      const double first = std::ceil((ends_.lo + width * 0.03) / step);
      for (int count = 0; (first + count) * step <= ends_.hi - width * 0.03; ++count) {
        const double value = report::round_to_digits((first + count) * step, 15) + 0.0;
        ticks.push_back({percent(value), shortest(value)});
        letters += ticks.back().label.size() + 2;
      }
      if (ticks.size() <= most_ticks && letters <= most_letters) return ticks;
    }
  }
}

}  // namespace bbxp::page
