#include "learn/column_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "learn/kinds.hpp"
#include "model/arithmetic.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"
#include "text/spellings.hpp"

namespace bbxp::learn {
namespace {

using Kind = Feature::Kind;

/// A number, if perhaps dressed as a spreadsheet shows it: $1,200, 15% or (3.50).
bool looks_like_number(std::string_view text) {
  if (text.find_first_of("0123456789") == std::string_view::npos) {
    return parse_number(text).has_value();
  }
  std::string bare(text);
  for (const std::string_view sign : {"$", "€", "£", "¥", "₹", "%", "(", ")", "−"}) {
    if (const auto at = bare.find(sign); at != std::string::npos) bare.erase(at, sign.size());
  }
  const std::string_view digits = trim_cell(bare);
  return parse_with_either_mark(digits) ||
         (has_grouped_digits(digits) && std::ranges::none_of(digits, [](char letter) {
            return letter >= 'A' && letter <= 'z' && letter != '_';
          }));
}

/// Codes such as 007 and 12345678901234567890 would not survive as numbers.
std::optional<double> label_as_number(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  const bool is_padded = text.size() > 1 && text[0] == '0' && text[1] != '.';
  return number && std::abs(*number) < 0x1p53 && !is_padded ? number : std::nullopt;
}

void recode(std::vector<double>& values, const std::vector<double>& by_code) {
  for (double& value : values) {
    if (!std::isnan(value)) value = by_code[static_cast<std::size_t>(value)];
  }
}

}  // namespace

ColumnReader::ColumnReader(Settings settings) : settings_(std::move(settings)) {}

void ColumnReader::preview(std::string_view text) {
  if (!spells_missing(text)) ++(looks_like_number(text) ? numbers_previewed_ : texts_previewed_);
}

bool ColumnReader::holds_numbers() const {
  return settings_.kind ? settings_.kind != Kind::categorical
                        : numbers_previewed_ >= texts_previewed_;
}

void ColumnReader::read(std::string_view text, std::size_t line, DecimalMarks& marks) try {
  if (numbers_previewed_ + texts_previewed_ == 0) preview(text);
  values_.push_back(holds_numbers() ? read_number(text, line, marks) : read_label(text, line));
} catch (const Error& error) {
  throw at_line(line, error);
}

double ColumnReader::read_number(std::string_view text, std::size_t line,
                                 DecimalMarks& marks) const {
  const std::optional<double> number = marks.read(text, line);
  if (number ? number == settings_.missing : spells_missing(text)) return missing_value;
  if (const auto truth = settings_.kind ? parse_truth(text) : std::nullopt) return *truth ? 1 : 0;
  if (settings_.kind == Kind::boolean && number != 0 && number != 1) {
    throw Error(cite(text) + " is none of 0, 1, true and false");
  }
  if (!number) throw stray_text(text);
  if (settings_.is_target && std::isinf(*number)) {
    throw Error("the target is infinite", "Correct it, or leave the cell empty to skip the row.");
  }
  return *number;
}

double ColumnReader::read_label(std::string_view text, std::size_t line) {
  // Among words, "None" is one of them.
  if (spells_missing(text) && text != "None") return missing_value;
  if (settings_.missing && parse_number(text) == settings_.missing) return missing_value;
  std::string label(text);
  std::erase(label, '\r');  // A file that was saved with CRLF has them within its cells too.
  const auto [found, is_new] = positions_.try_emplace(label, labels_.size());
  if (is_new) labels_.push_back({std::move(label), line});
  ++labels_[found->second].count;
  return static_cast<double>(found->second);
}

Error ColumnReader::stray_text(std::string_view text) const {
  const std::string_view otherwise = settings_.is_target
                                         ? "If the column holds classes, add `task=classification`."
                                         : "Or name the column with `categorical` or `ignore`.";
  if (looks_like_number(text)) {
    return Error(cite(text) + " is not a plain number",
                 fmt::format("Write it with no symbol or thousands separator. {}", otherwise));
  }
  return Error(cite(text) + " is text in a column of numbers",
               fmt::format("Correct it, or leave the cell empty if it is missing. {}", otherwise));
}

Error ColumnReader::at_line(std::size_t line, const Error& error) const {
  return Error({settings_.file, fmt::format("line {}, {}", line, title()), error.problem().cause,
                error.problem().remedy});
}

/// The first rows made this a column of text. Do the others agree?
void ColumnReader::check_labels(const NoticeHandler& notice) const {
  const auto is_number = [](const Label& label) { return looks_like_number(label.text); };
  std::size_t numbers = 0;
  std::size_t texts = 0;
  for (const Label& label : labels_) (is_number(label) ? numbers : texts) += label.count;
  if (numbers == 0) return;
  if (numbers >= texts) {
    const Label& stray = *std::ranges::find_if_not(labels_, is_number);
    throw at_line(stray.line, stray_text(stray.text));
  }
  const Label& number = *std::ranges::find_if(labels_, is_number);
  notice(fmt::format("line {}, {}: {} is read as a label, as most of the column is text.",
                     number.line, title(), cite(number.text)));
}

DataColumn ColumnReader::finish(const NoticeHandler& notice) && {
  DataColumn column{.values = std::move(values_)};
  Feature& feature = column.feature;
  if (labels_.empty()) {
    const bool is_inferred = !settings_.kind && !settings_.is_target;
    if (is_inferred ? holds_flags(column.values) : settings_.kind == Kind::boolean) {
      feature.kind = Kind::boolean;
    }
    return column;
  }
  if (!settings_.kind) check_labels(notice);

  // In a column of numbers or of Booleans, "None" means missing after all.
  std::vector<double> by_code(labels_.size());
  const auto all_read_as = [&](const auto& parse) {
    for (std::size_t code = 0; code < labels_.size(); ++code) {
      const auto value = parse(labels_[code].text);
      if (!value && labels_[code].text != "None") return false;
      by_code[code] = value ? static_cast<double>(*value) : missing_value;
    }
    recode(column.values, by_code);
    return true;
  };
  if ((!settings_.kind || settings_.is_target) && all_read_as(parse_truth)) {
    feature.kind = Kind::boolean;
  } else if (all_read_as(label_as_number)) {
    make_categorical(column);
  } else {
    feature.kind = Kind::categorical;
    std::ranges::sort(labels_, {}, &Label::text);
    for (Label& label : labels_) {
      by_code[positions_.at(label.text)] = static_cast<double>(feature.labels.size());
      feature.labels.push_back(std::move(label.text));
    }
    recode(column.values, by_code);
  }
  return column;
}

}  // namespace bbxp::learn
