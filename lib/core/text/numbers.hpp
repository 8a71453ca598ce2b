#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bbxp {

/// The double nearest to the whole of `text`, in any locale. It may be infinite, but not NaN.
std::optional<double> parse_number(std::string_view text);

/// The number in `text`, if a point or a comma in it is a decimal mark.
std::optional<double> parse_with_either_mark(std::string_view text);

/// The fewest digits that read back as the same double, or as the same float.
std::string shortest(double number);
std::string shortest(float number);

}  // namespace bbxp
