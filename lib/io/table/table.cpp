#include "table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "text/names.hpp"
#include "text/quoting.hpp"
#include "text/spellings.hpp"

namespace bbxp {
namespace {

constexpr std::size_t title_lines = 50;

bool is_empty(std::string_view cell) { return trim_cell(cell).empty(); }

}  // namespace

bool all_empty(Cells cells) { return std::ranges::all_of(cells, is_empty); }

double fit_by_shape(Cells cells, std::size_t columns) {
  // Spreadsheets pad a title with empty cells, so those do not count.
  const std::size_t filled = cells.size() - std::ranges::count_if(cells, is_empty);
  return filled >= columns ? 1 : static_cast<double>(filled) / static_cast<double>(columns);
}

Table::Table(std::istream& stream, std::string name, bool has_header, const HeaderFit& fit)
    : scanner_(stream, std::move(name)), has_header_(has_header) {
  find_head(fit);
}

/// The one that Excel's `sep=` line names, or all of them. Commas come last, since numbers and
/// names hold commas more often than they hold the others.
std::string Table::candidate_separators() {
  const Scanner::Position start = scanner_.position();
  RawRecord record;
  if (!scanner_.read('\0', record)) {
    throw Error({.file = name(), .cause = "the table is empty", .remedy = "Check the file."});
  }
  if (!record.problem && record.cells.size() == 1) {
    const std::string_view line = record.cells[0];
    if ((line.starts_with("sep=") || line.starts_with("SEP=")) && line.size() > 4 &&
        line.find_first_not_of(line[4], 4) == std::string_view::npos) {
      return {line[4]};
    }
  }
  scanner_.rewind(start);
  return "\t;|,";
}

void Table::find_head(const HeaderFit& fit) {
  const std::string separators = candidate_separators();
  const Scanner::Position top = scanner_.position();
  Scanner::Position best = top;
  double best_fit = -1;
  RawRecord record;
  for (std::size_t tried = 0; tried <= title_lines && best_fit < 1; ++tried) {
    const Scanner::Position start = scanner_.position();
    if (start.offset > limits::record_bytes) break;
    for (const char separator : separators) {
      scanner_.rewind(start);
      if (!scanner_.read(separator, record)) continue;
      if (record.cells.size() < 2 && separator != separators.back()) continue;
      if (const double score = fit(record.cells); score > best_fit) {
        best_fit = score;
        best = start;
        separator_ = separator;
        has_title_ = has_header_ && tried > 0;
      }
      if (best_fit == 1) break;
    }
    // Where no line is sure, one that could not be read may have been the header.
    if (record.problem && tried == 0 && best_fit < 1) best_fit = std::max(best_fit, 0.5);
  }

  scanner_.rewind(best);
  if (!scanner_.read(separator_, record)) {
    throw Error({.file = name(), .cause = "the table is empty", .remedy = "Check the file."});
  }
  if (record.problem && (has_header_ || record.cells.empty())) throw Error(*record.problem);
  for (const std::string_view cell : record.cells) head_.emplace_back(trim_cell(cell));
  padded_head_.assign(record.cells.begin(), record.cells.end());
  head_line_ = record.line;
  if (!has_header_) scanner_.rewind(top);
}

void Table::check_shape(RawRecord& record) const {
  if (record.problem) return;
  if (record.cells.size() == width()) {
    if (has_header_ && width() > 1 && std::ranges::equal(record.cells, head_, {}, trim_cell)) {
      record.problem = problem_at(record.line, "the header repeats here", "Remove this line.");
    }
  } else if (all_empty(record.cells)) {
    record.cells.resize(width());
  } else {
    const std::size_t cells = record.cells.size();
    record.problem = problem_at(
        record.line,
        fmt::format("the row has {} cell{}, and {} has {}", cells, cells == 1 ? "" : "s",
                    has_header_ ? "the header" : fmt::format("line {}", head_line_), width()),
        cells < width() ? "Give each column a cell, even an empty one."
                        : fmt::format("Put quotes around a cell that holds {}.",
                                      quote(std::string(1, separator_))));
  }
}

bool Table::read(RawRecord& record) {
  scanner_.forget();
  if (!scanner_.read(separator_, record)) return false;
  check_shape(record);
  return true;
}

std::optional<Problem> Table::bad_bytes(std::string_view cell, std::size_t line,
                                        std::size_t column) const {
  if (is_utf8(cell)) return {};
  return Problem{name(), fmt::format("line {}, column {}", line, column + 1),
                 cite(cell) + " has bytes that are not UTF-8", save_as_utf8};
}

void Table::require_text_in_head(std::size_t column) const {
  if (const auto problem = bad_bytes(head_[column], head_line_, column)) throw Error(*problem);
}

bool Table::may_hide_rows(const RawRecord& record) const {
  if (record.inner_breaks == 0) return false;
  std::size_t separators = 0;
  for (const std::string_view cell : record.cells)
    separators += std::ranges::count(cell, separator_);
  return separators >= record.inner_breaks * (width() - 1);
}

void Table::look_ahead(std::size_t rows, const std::function<bool(Cells)>& visit) {
  const Scanner::Position start = scanner_.position();
  RawRecord record;
  for (; rows > 0 && scanner_.position().offset - start.offset < limits::record_bytes; --rows) {
    if (!scanner_.read(separator_, record)) break;
    check_shape(record);
    if (!record.problem && !visit(record.cells)) break;
  }
  scanner_.rewind(start);
}

std::string Table::describe(std::size_t column) const {
  if (has_header_ && !head_[column].empty()) return "column " + cite(head_[column]);
  return fmt::format("column {}", column + 1);
}

Problem Table::problem_at(std::size_t line, std::string cause, std::string remedy) const {
  return {name(), fmt::format("line {}", line), std::move(cause), std::move(remedy)};
}

std::string Table::title_notice() const {
  return fmt::format("the header is on line {}, and what is above it is ignored.", head_line_);
}

std::string Table::hidden_rows_notice(const RawRecord& record) {
  return fmt::format(
      "line {}: a quoted cell runs on over lines that look like rows. If they are, close its "
      "quote.",
      record.line);
}

void Table::fail_as_repeated(std::span<const std::size_t> found, std::string_view name) const {
  fail(fmt::format("columns {} and {} both match {}", found[0] + 1, found[1] + 1, cite(name)),
       "Rename or remove one of them.");
}

void Table::fail_as_data() const {
  fail("this line looks like data, not like a header",
       "If the table has no header, add `no_header`. Otherwise give its columns names.");
}

std::size_t Table::find_column(const std::string& name) const {
  if (has_header()) {
    const NameIndex index(head_);
    const auto found = index.find(trim_cell(name));
    if (found.size() > 1) fail_as_repeated(found, name);
    if (found.size() == 1) return found[0];
  }
  for (std::size_t column = 0; column < width(); ++column) {
    if (name == std::to_string(column + 1)) return column;
  }
  for (std::size_t column = 0; column < width(); ++column) require_text_in_head(column);
  fail("there is no column " + cite(name),
       has_header() ? suggest_nearest(name, head_)
                    : fmt::format("With no header, give its number, from 1 to {}.", width()));
}

void Table::fail(std::string cause, std::string remedy) const {
  throw Error(problem_at(head_line_, std::move(cause), std::move(remedy)));
}

}  // namespace bbxp
