#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbxp/error.hpp"

namespace bbxp {

namespace limits {
inline constexpr std::size_t record_bytes = std::size_t{32} << 20;
inline constexpr std::size_t record_lines = 1'000;
}  // namespace limits

inline constexpr const char* save_as_utf8 = "Save the table as CSV in UTF-8.";

/// One line of a CSV file, or several if a quoted cell holds line breaks.
struct RawRecord {
  std::size_t line = 0;
  std::size_t inner_breaks = 0;
  std::vector<std::string_view> cells{};  ///< Untrimmed. Valid until the next record is read.
  std::optional<Problem> problem{};
};

/// Cuts a stream into records, and decodes no cell. It never waits for bytes beyond the record that
/// it returns.
class Scanner {
 public:
  struct Position {
    std::size_t offset = 0;
    std::size_t line = 1;
  };

  /// `name` stands for the stream in messages.
  Scanner(std::istream& stream, std::string name);

  /// Skips blank lines. After a broken quote, reading goes on with the next line.
  bool read(char separator, RawRecord& record);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Position position() const { return at_; }
  void rewind(Position position) { at_ = position; }
  /// Frees what has been read, so earlier positions are void.
  void forget();

 private:
  enum class Outcome { whole, stray_quote, unclosed_quote };

  bool fill();
  std::string_view take_line();
  bool skip_blank_lines(char separator);
  Outcome parse(char separator);
  bool take_quoted(std::string_view& line, Position start);
  [[nodiscard]] Problem problem_at(std::size_t line, std::size_t column, std::string cause,
                                   std::string remedy) const;

  std::streambuf* source_;
  std::string name_;
  std::string buffer_;
  Position at_;
  bool exhausted_ = false;

  std::string text_;               ///< The record's cells, end to end.
  std::vector<std::size_t> ends_;  ///< Of each cell in the text.
};

}  // namespace bbxp
