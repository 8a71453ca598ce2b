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

std::string shortest(double number) { return fmt::format("{}", number); }
std::string shortest(float number) { return fmt::format("{}", number); }

}  // namespace bbxp
