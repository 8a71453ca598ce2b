// Reads a table with no model to say what its columns are.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bbxp/fit.hpp"
#include "learn/column_reader.hpp"
#include "learn/kinds.hpp"
#include "learn/warnings.hpp"
#include "table/table.hpp"
#include "text/files.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"
#include "text/spellings.hpp"

namespace bbxp {
namespace learn {
namespace {

using Task = DatasetOptions::Task;

/// The header is the line that names the target or, failing that, the first with several cells.
HeaderFit target_fit(const DatasetOptions& options) {
  const bool by_name = !options.no_header && !parse_number(options.target);
  return [by_name, target = fold_name(trim_cell(options.target))](Cells cells) {
    const auto is_target = [&](auto cell) { return fold_name(trim_cell(cell)) == target; };
    const bool is_sure = !by_name || std::ranges::any_of(cells, is_target);
    return fit_by_shape(cells, 2) * (is_sure ? 1 : 0.75);
  };
}

class DatasetReader {
 public:
  DatasetReader(std::istream& stream, std::string name, const DatasetOptions& options)
      : options_(options),
        table_(stream, std::move(name), !options.no_header, target_fit(options)) {
    if (table_.has_title()) notice_(table_.title_notice());
    if (table_.width() == 1) {
      table_.fail("the table has only one column",
                  "Give it a target and features, with commas, semicolons or tabs between them.");
    }
    check_header();
    target_ = table_.find_column(options.target);
    choose_columns();
  }

  Dataset read() && {
    preview();
    bool has_rows = false;
    bool doubted_quotes = false;
    for (RawRecord record; table_.read(record);) {
      if (record.problem) throw Error(*record.problem);
      if (table_.may_hide_rows(record) && !std::exchange(doubted_quotes, true)) {
        notice_(Table::hidden_rows_notice(record));
      }
      has_rows = has_rows || !all_empty(record.cells);
      for (auto& [column, reader] : readers_) {
        const std::string_view text = trim_cell(record.cells[column]);
        if (const auto problem = table_.bad_bytes(text, record.line, column)) throw Error(*problem);
        if (reader.holds_numbers()) {
          observe_number(text, record.line, reader);
        } else if (text == "NA" && !std::exchange(noted_na_, true)) {
          notice_(fmt::format(
              "line {}, {}: \"NA\" is read as missing, here and elsewhere. If it is a label, spell "
              "it another way.",
              record.line, reader.title()));
        }
        reader.read(text, record.line, marks_);
      }
    }
    if (!has_rows) table_.fail("the table has a header and no rows", "Check the file.");
    return finish();
  }

 private:
  /// Numbers in a header are suspect, unless they count up, as years or an array's columns do.
  void check_header() const {
    if (!table_.has_header()) return;
    std::vector<double> numbers;
    for (const std::string& cell : table_.head()) {
      if (const auto number = parse_with_either_mark(cell)) numbers.push_back(*number);
    }
    const auto skips = [](double number, double next) { return next != number + 1; };
    const bool count_up =
        numbers.size() > 1 && std::ranges::adjacent_find(numbers, skips) == numbers.end();
    const bool names_target =
        !parse_number(options_.target) && !NameIndex(table_.head()).find(options_.target).empty();
    if (!numbers.empty() && !count_up && !names_target) table_.fail_as_data();
  }

  void choose_columns() {
    std::vector<std::optional<Feature::Kind>> kinds(table_.width());
    std::vector<const char*> named_by(table_.width());
    named_by[target_] = "`target`";
    if (options_.task == Task::regression) kinds[target_] = Feature::Kind::numerical;
    if (options_.task == Task::classification) kinds[target_] = Feature::Kind::categorical;
    const auto take = [&](const std::vector<std::string>& names, const char* flag,
                          std::optional<Feature::Kind> kind) {
      for (const std::string& name : names) {
        const std::size_t column = table_.find_column(name);
        if (named_by[column] != nullptr && named_by[column] != flag) {
          throw Error(fmt::format("{} and {} both name {}", named_by[column], flag,
                                  table_.describe(column)),
                      column == target_ ? "Use `task` for the target's kind." : "Keep one.");
        }
        named_by[column] = flag;
        kinds[column] = kind;
      }
    };
    take(options_.ignore, "`ignore`", {});
    take(options_.numerical, "`numerical`", Feature::Kind::numerical);
    take(options_.categorical, "`categorical`", Feature::Kind::categorical);
    take(options_.boolean, "`boolean`", Feature::Kind::boolean);

    const NameIndex index(table_.head());
    for (std::size_t column = 0; column < table_.width(); ++column) {
      if (column != target_ && named_by[column] != nullptr && !kinds[column]) continue;
      if (table_.has_header() && column != target_) {
        const std::string& name = table_.head()[column];
        if (name.empty() || (is_unnamed(name) && !kinds[column])) {
          notice_(fmt::format("column {} has no name, and is ignored.", column + 1));
          continue;
        }
        if (const auto found = index.find(name); found.size() > 1)
          table_.fail_as_repeated(found, name);
      }
      table_.require_text_in_head(column);
      readers_.emplace_back(column,
                            ColumnReader({table_.name(), table_.describe(column), kinds[column],
                                          column == target_, options_.missing}));
    }
  }

  void preview() {
    constexpr std::size_t rows_ahead = 1'000;
    table_.look_ahead(rows_ahead, [&](Cells cells) {
      for (auto& [column, reader] : readers_) reader.preview(trim_cell(cells[column]));
      return true;
    });
    table_.look_ahead(rows_ahead, [&](Cells cells) {
      for (const auto& [column, reader] : readers_) {
        if (reader.holds_numbers()) marks_.observe(trim_cell(cells[column]));
      }
      return !marks_.any_shown();
    });
  }

  void observe_number(std::string_view text, std::size_t line, const ColumnReader& reader) {
    marks_.observe(text);
    // Where semicolons separate cells, a point often separates thousands.
    if (table_.separator() == ';' && !marks_.any_shown() && doubtful_mark(text) == '.' &&
        !std::exchange(noted_point_, true)) {
      notice_(fmt::format("line {}, {}: {}", line, reader.title(), presumed_point_notice(text)));
    }
  }

  Dataset finish() {
    Dataset data{.missing = options_.missing};
    std::vector<std::size_t> positions;
    for (auto& [position, reader] : readers_) {
      DataColumn column = std::move(reader).finish(notice_);
      if (table_.has_header()) column.feature.name = table_.head()[position];
      const std::string doubt = position == target_ ? warning_about_labels(column.feature.labels)
                                                    : warning_about_feature(column);
      if (!doubt.empty()) notice_(table_.describe(position) + ' ' + doubt);
      if (position == target_) {
        settle_task(data.target = std::move(column));
        continue;
      }
      if (!column.feature.labels.empty()) column.feature.unseen = Feature::Unseen::missing;
      reserve_code(column, data.missing);
      positions.push_back(position);
      data.columns.push_back(std::move(column));
    }
    if (!table_.has_header() && !positions.empty()) tell_of_positions(positions);
    return data;
  }

  /// Flags count columns from 1, and a model counts its features from 0.
  void tell_of_positions(const std::vector<std::size_t>& positions) const {
    notice_(fmt::format("with no header, the features are called f0, f1, ..., and f0 is column {}.",
                        positions[0] + 1));
    const std::size_t gaps = positions.back() + 1 - positions.size();
    if (gaps == 0) return;
    std::size_t gap = 0;
    while (positions[gap] == gap) ++gap;
    notice_("the model matches columns by position. So " +
            (gaps == 1 ? fmt::format("add `id={}` when you give it this table.", gap + 1)
                       : "leave the target and the ignored columns out of the rows that you give "
                         "it, or put them last."));
  }

  void settle_task(DataColumn& target) const {
    constexpr std::size_t few = 20;
    const std::size_t distinct = count_distinct(target, few);
    if (distinct == 0)
      table_.fail(table_.describe(target_) + " has no value in any row", "Check `target`.");
    if (options_.task != Task::automatic || target.feature.kind != Feature::Kind::numerical ||
        !holds_whole_numbers(target)) {
      return;
    }
    if (holds_two_classes(target)) {
      make_categorical(target);
    } else if (distinct > 1 && distinct <= few && target.values.size() > 2 * distinct) {
      notice_(
          fmt::format("the target holds only {} different whole numbers. If they are classes, add "
                      "`task=classification`.",
                      distinct));
    }
  }

  const DatasetOptions& options_;
  Table table_;
  const NoticeHandler notice_ = [this](const std::string& text) {
    if (options_.notice) options_.notice(fmt::format("{}: {}", table_.name(), text));
  };
  std::size_t target_ = 0;
  std::vector<std::pair<std::size_t, ColumnReader>> readers_;  ///< With their columns.
  DecimalMarks marks_;
  bool noted_point_ = false;
  bool noted_na_ = false;
};

}  // namespace
}  // namespace learn

Dataset read_dataset(std::istream& stream, std::string name, const DatasetOptions& options) {
  return learn::DatasetReader(stream, std::move(name), options).read();
}

Dataset read_dataset(const std::filesystem::path& file, const DatasetOptions& options) {
  std::ifstream stream = open_file(file);
  return read_dataset(stream, file.string(), options);
}

}  // namespace bbxp
