#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace bbxp {

/// The mark in a number such as 1,234 or 1.234, which could as well group thousands; else 0.
char doubtful_mark(std::string_view text);

/// Whether `text` is digits in groups, such as 1,234.5 or 1 234.
bool has_grouped_digits(std::string_view text);

/// What to tell the user where a doubtful point is taken as decimal on trust.
std::string presumed_point_notice(std::string_view text);

/// What a table's numbers have shown of its decimal mark, which settles the doubtful ones.
class DecimalMarks {
 public:
  void observe(std::string_view text);
  [[nodiscard]] bool any_shown() const { return point_shown_ || comma_shown_; }

  /// Nothing if `text` is no number. Throws Error if the table leaves its value in doubt.
  std::optional<double> read(std::string_view text, std::size_t line);

 private:
  bool point_shown_ = false;
  bool comma_shown_ = false;
  std::size_t presumed_point_line_ = 0;  ///< Where a doubtful point was first taken on trust.
};

}  // namespace bbxp
