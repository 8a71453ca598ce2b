#include "text/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>

namespace bbxp {

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, number);
  if (error == std::errc::invalid_argument || stop != end || std::isnan(number)) return {};
  return number;
}

std::optional<double> parse_with_either_mark(std::string_view text) {
  if (const auto number = parse_number(text)) return number;
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return {};
  std::string with_point(text);
  with_point[comma] = '.';
  return parse_number(with_point);
}

std::string shortest(double number) { return fmt::format("{}", number); }
std::string shortest(float number) { return fmt::format("{}", number); }

}  // namespace bbxp
