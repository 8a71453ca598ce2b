#include "table/decimal_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "bbxp/error.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_mark(char letter) { return letter == '.' || letter == ','; }

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

}  // namespace

char doubtful_mark(std::string_view text) {
  text = without_sign(text);
  if (text.size() < 5 || text.size() > 7 || text[0] == '0') return 0;
  const char mark = text[text.size() - 4];
  return is_mark(mark) && std::ranges::count_if(text, is_digit) == std::ssize(text) - 1 ? mark
                                                                                        : '\0';
}

bool has_grouped_digits(std::string_view text) {
  text = without_sign(text);
  const std::size_t first = std::ranges::find_if_not(text, is_digit) - text.begin();
  if (first == 0 || first > 3) return false;
  text.remove_prefix(first);
  for (const std::string_view mark : {",", ".", " ", "'", "_", "\u00a0", "\u202f", "\u2019"}) {
    if (!text.starts_with(mark) || text.size() < mark.size() + 3) continue;
    return std::ranges::all_of(text.substr(mark.size(), 3), is_digit) && is_digit(text.back());
  }
  return false;
}

std::string presumed_point_notice(std::string_view text) {
  return fmt::format(
      "{} is read as {}, and others like it as decimals too. If the point separates thousands, "
      "remove it.",
      cite(text), shortest(parse_number(text).value()));
}

void DecimalMarks::observe(std::string_view text) {
  const auto mark = std::ranges::find_if(text, is_mark);
  if (mark == text.end()) return;
  bool& shown = *mark == '.' ? point_shown_ : comma_shown_;
  if (!shown && doubtful_mark(text) == 0 && parse_with_either_mark(text)) shown = true;
}

std::optional<double> DecimalMarks::read(std::string_view text, std::size_t line) {
  if (const char mark = doubtful_mark(text)) {
    const bool point = mark == '.';
    if (point ? comma_shown_ : point_shown_) {
      throw Error(fmt::format("the {} in {} may separate thousands, as the table has decimal {}s",
                              point ? "point" : "comma", cite(text), point ? "comma" : "point"),
                  "Write numbers with one decimal mark and no thousands separator.");
    }
    if (!point && !comma_shown_) {
      throw Error(fmt::format("the comma in {} may separate thousands or decimals", cite(text)),
                  "Write numbers with a decimal point and no thousands separator.");
    }
    if (point && !point_shown_ && presumed_point_line_ == 0) presumed_point_line_ = line;
  }
  const std::optional<double> number = parse_with_either_mark(text);
  if (number && presumed_point_line_ != 0 && comma_shown_ && !point_shown_ &&
      text.find(',') != std::string_view::npos) {
    throw Error(
        fmt::format("{} has a decimal comma, so the points that were read as decimal from line {} "
                    "on may separate thousands",
                    cite(text), std::exchange(presumed_point_line_, 0)),
        "Write numbers with one decimal mark and no thousands separator.");
  }
  return number;
}

}  // namespace bbxp
