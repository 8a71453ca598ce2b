#include "notation/digits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "text/numbers.hpp"

namespace bbxp::report {
namespace {

constexpr int typed_digits = 9;
constexpr int all_digits = 17;

/// The power of ten of a finite number's first digit.
int exponent_of(double number) {
  const std::string text = fmt::format("{:.16e}", number);
  return static_cast<int>(parse_number(std::string_view(text).substr(text.find('e') + 1)).value());
}

/// Adding zero turns -0 into 0.
std::string show(double number) { return shortest(number + 0.0); }

}  // namespace

double round_to_digits(double number, int digits) {
  return parse_number(fmt::format("{:.{}e}", number, digits - 1)).value_or(number);
}

double round_down_to_digits(double number, int digits) {
  const double near = round_to_digits(number, digits);
  if (!(near > number)) return near;
  const double last_place = std::pow(10.0, exponent_of(number) + 1 - digits);
  return std::min(number, round_to_digits(near - last_place, digits));
}

Digits::Digits(std::initializer_list<double> numbers) {
  const auto is_confused = [&](double low) {
    return std::ranges::any_of(
        numbers, [&](double high) { return low < high && rounded(low) >= rounded(high); });
  };
  while (digits_ < all_digits && std::ranges::any_of(numbers, is_confused)) ++digits_;
}

std::string Digits::nearest(double number) const { return show(rounded(number)); }
std::string Digits::down(double number) const { return show(rounded_down(number)); }
std::string Digits::up(double number) const { return show(-rounded_down(-number)); }

int Digits::digits_for(double number) const {
  if (!std::isfinite(number)) return all_digits;
  // A float such as 10028.5625 is short by chance.
  const bool is_float = static_cast<float>(number) == number;
  if (!is_float && round_to_digits(number, typed_digits) == number) return all_digits;
  // Digits before the point are all kept, unless the number is written with an exponent.
  const int whole_digits = exponent_of(number) + 1;
  return whole_digits < all_digits ? std::max(digits_, whole_digits) : digits_;
}

double Digits::rounded(double number) const { return round_to_digits(number, digits_for(number)); }

double Digits::rounded_down(double number) const {
  return round_down_to_digits(number, digits_for(number));
}

}  // namespace bbxp::report
