#include "notation/csv.hpp"

#include <cmath>
#include <optional>

#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {
namespace {

bool reads_as_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string_view::npos) return false;
  if (text[start] != '-')
    return std::string_view("=+@").find(text[start]) != std::string_view::npos;
  const std::optional<double> number = parse_number(text);
  return !number || std::isinf(*number);
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = reads_as_formula(text) ? "'" : "";
  // Tabs and line feeds do a terminal no harm, and an id that holds one must still match.
  const bool needs_quotes = text.find_first_of(",;\"\t\n") != std::string_view::npos;
  for (std::size_t stop = 0; (stop = text.find_first_of("\"\t\n")) != std::string_view::npos;) {
    cell.append(printable(text.substr(0, stop))).append(text[stop] == '"' ? 2 : 1, text[stop]);
    text.remove_prefix(stop + 1);
  }
  cell += printable(text);
  return needs_quotes ? '"' + cell + '"' : cell;
}

}  // namespace bbxp::report
