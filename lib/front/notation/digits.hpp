#pragma once

#include <initializer_list>
#include <string>

namespace bbxp::report {

/// The double nearest to `number` as written with so many significant digits.
double round_to_digits(double number, int digits);
/// The same, but no greater than `number`.
double round_down_to_digits(double number, int digits);

/// Shortens numbers for people. One that is short already, as a typed one is, stays as it is.
class Digits {
 public:
  /// Keeps enough digits for those of these numbers that differ to look different.
  Digits(std::initializer_list<double> numbers);

  [[nodiscard]] std::string nearest(double number) const;
  /// For a lower bound: the text reads back as no more than the number.
  [[nodiscard]] std::string down(double number) const;
  /// For an upper bound: the text reads back as no less than the number.
  [[nodiscard]] std::string up(double number) const;

 private:
  [[nodiscard]] int digits_for(double number) const;
  [[nodiscard]] double rounded(double number) const;
  [[nodiscard]] double rounded_down(double number) const;

  int digits_ = 6;
};

}  // namespace bbxp::report
