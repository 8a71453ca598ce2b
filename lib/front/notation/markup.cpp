#include "notation/markup.hpp"

#include "text/quoting.hpp"

namespace bbxp::report {

std::string escaped(std::string_view text) {
  constexpr std::string_view marks = "&<>\"'";
  std::string safe;
  for (const char letter : printable(text)) {
    if (marks.find(letter) == std::string_view::npos) {
      safe += letter;
    } else {
      safe += fmt::format("&#{};", int{letter});
    }
    // XML admits neither of these, in any spelling.
    if (safe.ends_with("\ufffe") || safe.ends_with("\uffff")) safe.back() = "\ufffd"[2];
  }
  return safe;
}

}  // namespace bbxp::report
