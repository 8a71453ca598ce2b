#include "expect/scores.hpp"

#include <algorithm>
#include <cmath>

#include "text/numbers.hpp"

namespace bbxp::cli {

std::optional<Score> Score::read(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value) return {};
  const std::size_t end = std::min(text.find_first_of("eE"), text.size());
  const std::size_t point = text.find('.');
  const double decimals = point < end ? end - point - 1 : 0;
  const double exponent = end < text.size() ? parse_number(text.substr(end + 1)).value_or(0) : 0;
  return Score{*value, std::pow(10.0, exponent - decimals)};
}

bool Score::matches(double ours, double slack) const {
  if (!std::isfinite(ours) || !std::isfinite(value)) return ours == value;
  // A short text such as "1" need not have been rounded, and must not pass for 0.6.
  const double most_rounding = std::max(0.01 * std::abs(ours), 0.005);
  // Frameworks compute links in floats, and scikit-learn adds in doubles what ONNX adds in floats.
  const double noise = 1e-5 * std::abs(ours);
  return std::abs(value - ours) <= slack * (std::min(last_place / 2, most_rounding) + noise);
}

}  // namespace bbxp::cli
