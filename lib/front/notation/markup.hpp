#pragma once

// HTML and XML in which text stays text: whatever is not Markup already is escaped.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace bbxp::report {

struct Markup {
  std::string text{};

  Markup& operator+=(const Markup& more) {
    text += more.text;
    return *this;
  }
};

/// Printable, and safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);

template <class Value>
auto as_markup(const Value& value) {
  if constexpr (std::is_same_v<Value, Markup>) {
    return std::string_view(value.text);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return escaped(value);
  }
}

/// Fills in a pattern as fmt::format does.
template <class... Values>
Markup markup(fmt::format_string<decltype(as_markup(std::declval<const Values&>()))...> pattern,
              const Values&... values) {
  return {fmt::format(pattern, as_markup(values)...)};
}

}  // namespace bbxp::report
