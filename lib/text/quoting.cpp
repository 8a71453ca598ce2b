#include "text/quoting.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

namespace bbxp {
namespace {

/// Takes the first character off `text`. Its code point is -1 if the bytes are not UTF-8.
std::string_view take_character(std::string_view& text, utf8proc_int32_t& point) {
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     std::ssize(text), &point);
  const std::string_view bytes = text.substr(0, size > 0 ? size : 1);
  text.remove_prefix(bytes.size());
  return bytes;
}

bool is_control(utf8proc_int32_t point) {
  const bool breaks_or_reorders =
      (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
  return breaks_or_reorders || utf8proc_category(point) == UTF8PROC_CATEGORY_CC;
}

std::string escape(std::string_view text, bool quotes_too) {
  std::string escaped;
  for (utf8proc_int32_t point = 0; !text.empty();) {
    const std::string_view bytes = take_character(text, point);
    if (point < 0) {
      escaped += "\uFFFD";
    } else if (is_control(point)) {
      escaped += fmt::format("\\u{:04x}", point);
    } else {
      if (quotes_too && (point == '"' || point == '\\')) escaped += '\\';
      escaped += bytes;
    }
  }
  return escaped;
}

}  // namespace

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return true;
  utf8proc_int32_t point = 0;
  while (!text.empty() && point >= 0) take_character(text, point);
  return point >= 0;
}

std::string printable(std::string_view text) { return escape(text, false); }

std::string quote(std::string_view text) { return '"' + escape(text, true) + '"'; }

std::string cite(std::string_view text) {
  constexpr std::size_t longest = 80;
  return text.size() <= longest ? quote(text) : quote(text.substr(0, longest)) + "...";
}

}  // namespace bbxp
