#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "bbxp/fit.hpp"
#include "table/decimal_marks.hpp"

namespace bbxp::learn {

/// Gathers the cells of one column, and infers its kind unless that is given.
class ColumnReader {
 public:
  struct Settings {
    std::string file;
    std::string title;  ///< The column, for messages.
    std::optional<Feature::Kind> kind;
    bool is_target;
    std::optional<double> missing;
  };
  explicit ColumnReader(Settings settings);

  /// Shows it one of the first cells ahead of read(), so that a stray one does not decide its kind.
  void preview(std::string_view text);
  /// Whether its cells are taken for numbers, as far as it has seen them.
  [[nodiscard]] bool holds_numbers() const;
  /// Throws Error for a cell that is not of the column's kind.
  void read(std::string_view text, std::size_t line, DecimalMarks& marks);
  DataColumn finish(const NoticeHandler& notice) &&;

  [[nodiscard]] const std::string& title() const { return settings_.title; }

 private:
  struct Label {
    std::string text;
    std::size_t line = 0;  ///< Where it first stands.
    std::size_t count = 0;
  };

  double read_number(std::string_view text, std::size_t line, DecimalMarks& marks) const;
  double read_label(std::string_view text, std::size_t line);
  void check_labels(const NoticeHandler& notice) const;
  [[nodiscard]] Error stray_text(std::string_view text) const;
  [[nodiscard]] Error at_line(std::size_t line, const Error& error) const;

  Settings settings_;
  std::size_t numbers_previewed_ = 0;
  std::size_t texts_previewed_ = 0;
  std::vector<double> values_;
  std::vector<Label> labels_;  ///< In the order of their first rows.
  std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace bbxp::learn
