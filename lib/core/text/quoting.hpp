#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bbxp {

bool is_utf8(std::string_view text);

/// Text that a terminal shows as it is: control characters become JSON escapes, and bytes that are
/// not UTF-8 become U+FFFD.
std::string printable(std::string_view text);

/// A JSON string that is also printable.
std::string quote(std::string_view text);

/// The reverse, for the JSON string that `text` starts with, which is taken off it. Nothing if it
/// is not closed, or not valid.
std::optional<std::string> take_quoted(std::string_view& text);

/// A user's text for a message: quoted, and cut short if it is long.
std::string cite(std::string_view text);

}  // namespace bbxp
