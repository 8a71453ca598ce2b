#include "scores.hpp"

#include <algorithm>
#include <cmath>

#include "text/names.hpp"
#include "text/numbers.hpp"

namespace bbxp::cli {
namespace {

std::optional<double> meaning_of(std::string_view label) {
  const std::string word = fold_name(label);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return parse_number(label);
}

}  // namespace

std::optional<std::size_t> find_class(const Classes& classes, std::string_view text) {
  const std::vector<std::string>& labels = classes.labels;
  auto found = std::ranges::find(labels, text);
  if (found == labels.end() && classes.label_type != LabelType::text) {
    if (const auto meaning = meaning_of(text))
      found = std::ranges::find(labels, meaning, meaning_of);
  }
  if (found == labels.end()) return {};
  return found - labels.begin();
}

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
