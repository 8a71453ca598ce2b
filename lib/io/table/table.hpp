#pragma once

// From bytes to a header and rows of cells. Nothing here knows a model.

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bbxp/error.hpp"
#include "table/scanner.hpp"

namespace bbxp {

using Cells = std::span<const std::string_view>;

/// How well some cells would do as a table's first line: from 0, to 1 for beyond doubt.
using HeaderFit = std::function<double(Cells)>;

/// The fit of a line to a table of at least `columns` columns, whatever their names.
double fit_by_shape(Cells cells, std::size_t columns);

bool all_empty(Cells cells);

class Table {
 public:
  /// Takes as the header the first line that fits beyond doubt under some separator, or else the
  /// one that fits best. Lines above it are a title. Without a header, that line only gives the
  /// separator and the width.
  Table(std::istream& stream, std::string name, bool has_header, const HeaderFit& fit);

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] bool has_header() const { return has_header_; }
  [[nodiscard]] bool has_title() const { return has_title_; }
  /// The trimmed cells of the header or, if there is none, of the first full row.
  [[nodiscard]] const std::vector<std::string>& head() const { return head_; }
  /// The same with their spaces.
  [[nodiscard]] const std::vector<std::string>& padded_head() const { return padded_head_; }
  [[nodiscard]] std::size_t head_line() const { return head_line_; }
  [[nodiscard]] std::size_t width() const { return head_.size(); }
  [[nodiscard]] const std::string& name() const { return scanner_.name(); }

  /// The next data row. Unless it has a problem, it has width() cells.
  bool read(RawRecord& record);
  /// Only a cell that is used has to be UTF-8.
  [[nodiscard]] std::optional<Problem> bad_bytes(std::string_view cell, std::size_t line,
                                                 std::size_t column) const;
  /// Throws Error for such a name in the header.
  void require_text_in_head(std::size_t column) const;
  /// Whether a record's quoted text has the shape of whole rows, as when two stray quotes pair up.
  [[nodiscard]] bool may_hide_rows(const RawRecord& record) const;
  /// Shows the coming good rows to `visit` until it returns false, and leaves them to be read.
  /// This voids the cells of the last record.
  void look_ahead(std::size_t rows, const std::function<bool(Cells)>& visit);

  /// A column's name or number, for messages.
  [[nodiscard]] std::string describe(std::size_t column) const;
  [[nodiscard]] Problem problem_at(std::size_t line, std::string cause, std::string remedy) const;
  /// What to tell the user if has_title(), and if may_hide_rows().
  [[nodiscard]] std::string title_notice() const;
  [[nodiscard]] static std::string hidden_rows_notice(const RawRecord& record);
  /// The column with this name, or this number from 1. Throws Error unless there is just one.
  [[nodiscard]] std::size_t find_column(const std::string& name) const;
  [[noreturn]] void fail_as_repeated(std::span<const std::size_t> found,
                                     std::string_view name) const;
  [[noreturn]] void fail_as_data() const;
  /// Throws an Error about the header.
  [[noreturn]] void fail(std::string cause, std::string remedy) const;

 private:
  std::string candidate_separators();
  void find_head(const HeaderFit& fit);
  void check_shape(RawRecord& record) const;

  Scanner scanner_;
  bool has_header_;
  bool has_title_ = false;
  char separator_ = ',';
  std::vector<std::string> head_;
  std::vector<std::string> padded_head_;
  std::size_t head_line_ = 0;
};

}  // namespace bbxp
