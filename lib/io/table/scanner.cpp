#include "table/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <utility>

namespace bbxp {
namespace {

constexpr std::size_t block_bytes = 1 << 16;

bool is_line_break(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

Scanner::Scanner(std::istream& stream, std::string name)
    : source_(stream.rdbuf()), name_(std::move(name)) {
  if (!stream) throw Error({.file = name_, .cause = "cannot read it"});

  const std::string_view first = take_line();
  if (first.starts_with("\xff\xfe") || first.starts_with("\xfe\xff")) {
    throw Error({.file = name_, .cause = "the text is UTF-16, not UTF-8", .remedy = save_as_utf8});
  }
  if (first.find('\0') != std::string_view::npos) {
    throw Error({.file = name_,
                 .cause = "this is not UTF-8 text, but UTF-16, a workbook or another binary file",
                 .remedy = save_as_utf8});
  }
  constexpr std::string_view byte_order_mark = "\ufeff";
  at_ = {.offset = first.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
}

/// Waits for one byte, and takes those that came with it.
bool Scanner::fill() try {
  exhausted_ = exhausted_ || source_->sgetc() == std::char_traits<char>::eof();
  if (exhausted_) return false;
  const std::size_t size = buffer_.size();
  const auto wanted = std::clamp<std::streamsize>(source_->in_avail(), 1, block_bytes);
  buffer_.resize(size + wanted);
  buffer_.resize(size + source_->sgetn(&buffer_[size], wanted));
  return true;
} catch (const std::ios_base::failure& failure) {
  throw Error(
      {.file = name_, .cause = fmt::format("cannot read it ({})", failure.code().message())});
}

/// The bytes up to and with the next CR or LF. The LF of a CRLF comes alone, and is not counted.
std::string_view Scanner::take_line() {
  const std::size_t start = at_.offset;
  std::size_t end = start;
  do {
    end = std::find_if(buffer_.data() + end, buffer_.data() + buffer_.size(), is_line_break) -
          buffer_.data();
    if (end - start > limits::record_bytes) {
      throw Error(problem_at(
          at_.line, 0,
          fmt::format("the line passes the limit of {} MiB", limits::record_bytes >> 20), ""));
    }
  } while (end == buffer_.size() && fill());
  if (end < buffer_.size()) {
    if (buffer_[end] == '\r' || end == 0 || buffer_[end - 1] != '\r') ++at_.line;
    ++end;
  }
  at_.offset = end;
  return std::string_view(buffer_).substr(start, end - start);
}

void Scanner::forget() {
  // Waiting for half of the buffer keeps the copying linear.
  if (at_.offset < std::max(block_bytes, buffer_.size() / 2)) return;
  buffer_.erase(0, at_.offset - 1);  // The last byte may be the CR of a CRLF.
  at_.offset = 1;
}

bool Scanner::skip_blank_lines(char separator) {
  // Ctrl-Z is the mark that old Windows programs put at the end of a file.
  const std::string_view blanks = separator == '\t' ? " \r\n\x1a" : " \r\n\x1a\t";
  for (const std::size_t first = at_.offset;;) {
    const Position start = at_;
    const std::string_view line = take_line();
    if (line.empty()) return false;
    if (line.find_first_not_of(blanks) != std::string_view::npos) {
      at_ = start;
      return true;
    }
    if (at_.offset - first > limits::record_bytes) {
      throw Error(problem_at(
          at_.line, 0,
          fmt::format("blank lines pass the limit of {} MiB", limits::record_bytes >> 20), ""));
    }
  }
}

/// Adds a quoted cell's text, from after its opening quote in `line` to after its closing one.
bool Scanner::take_quoted(std::string_view& line, Position start) {
  while (true) {
    const std::size_t quote = line.find('"');
    text_ += line.substr(0, quote);
    if (quote == std::string_view::npos) {
      if (at_.line - start.line >= limits::record_lines ||
          at_.offset - start.offset > limits::record_bytes) {
        return false;
      }
      line = take_line();
      if (line.empty()) return false;
      continue;
    }
    line.remove_prefix(quote + 1);
    if (!line.starts_with('"')) return true;
    text_ += '"';
    line.remove_prefix(1);
  }
}

/// RFC 4180, but that spaces may stand around a quoted cell, and that a quote within an unquoted
/// one, as in 5" pipe, is plain text. A lone quote within a quoted cell is never forgiven: it may
/// open a later row's cell, and the rows between would be lost.
Scanner::Outcome Scanner::parse(char separator) {
  const auto ends_cell = [&](char byte) { return byte == separator || is_line_break(byte); };
  const auto after_spaces = [&](std::string_view text) {
    return separator == ' ' ? text
                            : text.substr(std::min(text.find_first_not_of(' '), text.size()));
  };
  text_.clear();
  ends_.clear();
  const Position start = at_;
  for (std::string_view line = take_line();; line.remove_prefix(1)) {
    if (after_spaces(line).starts_with('"')) {
      line = after_spaces(line).substr(1);
      if (!take_quoted(line, start)) return Outcome::unclosed_quote;
      line = after_spaces(line);
      if (!line.empty() && !ends_cell(line[0])) return Outcome::stray_quote;
    } else {
      const std::size_t size = std::ranges::find_if(line, ends_cell) - line.begin();
      text_ += line.substr(0, size);
      line.remove_prefix(size);
    }
    ends_.push_back(text_.size());
    if (!line.starts_with(separator)) return Outcome::whole;
  }
}

bool Scanner::read(char separator, RawRecord& record) {
  if (!skip_blank_lines(separator)) return false;
  const Position start = at_;
  record.line = start.line;
  record.cells.clear();
  record.problem.reset();

  const Outcome outcome = parse(separator);
  if (outcome != Outcome::whole) {
    record.problem =
        problem_at(start.line, ends_.size() + 1,
                   outcome == Outcome::stray_quote
                       ? "a quote is not closed at the end of its cell"
                       : fmt::format("a quote is not closed within {} lines", limits::record_lines),
                   "Close it, and double any quote inside the cell.");
    at_ = start;
    take_line();
    return true;
  }

  record.inner_breaks = at_.line - start.line - (is_line_break(buffer_[at_.offset - 1]) ? 1 : 0);
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    record.cells.emplace_back(text_.data() + begin, end - begin);
    begin = end;
  }
  return true;
}

Problem Scanner::problem_at(std::size_t line, std::size_t column, std::string cause,
                            std::string remedy) const {
  std::string place = fmt::format("line {}", line);
  if (column > 0) place += fmt::format(", column {}", column);
  return {name_, std::move(place), std::move(cause), std::move(remedy)};
}

}  // namespace bbxp
