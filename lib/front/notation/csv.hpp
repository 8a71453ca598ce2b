#pragma once

#include <string>
#include <string_view>

namespace bbxp::report {

/// A CSV cell that a spreadsheet takes for no formula, and that a terminal shows as it is.
std::string csv_cell(std::string_view text);

}  // namespace bbxp::report
