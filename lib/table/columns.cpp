#include "table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <string>

#include "table/spellings.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

using Indices = std::vector<std::size_t>;

std::vector<std::string> trimmed_names(const Model& model) {
  std::vector<std::string> names;
  for (const Feature& feature : model.features()) names.emplace_back(trim_cell(feature.name));
  return names;
}

bool holds(const Indices& indices, std::size_t index) {
  return std::ranges::find(indices, index) != indices.end();
}

class Matcher {
 public:
  Matcher(Table& table, const Model& model, const CellReader& values, const TableOptions& options)
      : table_(table), model_(model), values_(values), options_(options) {}

  Columns match() {
    Columns columns;
    for (const std::string& name : options_.carry) columns.carried.push_back(carried_column(name));
    if (names_.empty()) return columns;
    if (options_.by_position || options_.no_header) {
      columns.of_features = by_position(columns.carried);
    } else if (model_.has_names()) {
      columns.of_features = by_name(head_);
    } else if (const auto numbered = numbered_header()) {
      columns.of_features = by_name(*numbered);
    } else {
      columns.of_features = by_position(columns.carried);
    }
    columns.first_row_is_header = options_.no_header && head_is_names(columns.of_features);
    return columns;
  }

 private:
  void notice(const std::string& text) const {
    if (options_.notice) options_.notice(fmt::format("{}: {}", table_.name(), text));
  }

  [[noreturn]] void fail_as_repeated(std::span<const std::size_t> found,
                                     std::string_view name) const {
    table_.fail(
        fmt::format("columns {} and {} both match {}", found[0] + 1, found[1] + 1, cite(name)),
        "Rename or remove one of them.");
  }

  [[noreturn]] void fail_as_data() const {
    table_.fail("this line looks like data, not like a header",
                "If the table has no header, add --no-header. Otherwise give its columns names.");
  }

  [[nodiscard]] std::size_t carried_column(const std::string& name) const {
    if (table_.has_header()) {
      const NameIndex index(head_);
      const auto found = index.find(trim_cell(name));
      if (found.size() > 1) fail_as_repeated(found, name);
      if (found.size() == 1) return found[0];
    }
    for (std::size_t column = 0; column < table_.width(); ++column) {
      if (name == std::to_string(column + 1)) return column;
    }
    table_.fail("there is no column " + cite(name),
                table_.has_header() ? suggest_nearest(name, head_)
                                    : fmt::format("With no header, give its number, from 1 to {}.",
                                                  table_.width()));
  }

  /// The header with Column_N spelled fN, if it uses such names.
  [[nodiscard]] std::optional<std::vector<std::string>> numbered_header() const {
    std::vector<std::string> header = head_;
    Indices positions;
    for (std::string& name : header) {
      const auto position = position_in_name(name);
      if (!position) continue;
      positions.push_back(*position);
      name = fmt::format("f{}", *position);
    }
    // F1, F2, ... are someone's own names, and so is a lone f1 among other words.
    const bool all_from_one = positions.size() == names_.size() && !holds(positions, 0) &&
                              std::ranges::is_sorted(positions);
    if (all_from_one || 2 * positions.size() < names_.size()) return {};
    return header;
  }

  [[nodiscard]] Indices by_name(const std::vector<std::string>& header) const {
    const NameIndex index(header);
    Indices columns(names_.size());
    std::vector<std::optional<std::size_t>> owners(header.size());
    Indices absent;
    for (std::size_t feature = 0; feature < names_.size(); ++feature) {
      const auto found = index.find(names_[feature]);
      if (found.size() > 1) fail_as_repeated(found, names_[feature]);
      if (found.empty()) {
        absent.push_back(feature);
        continue;
      }
      if (const auto rival = owners[found[0]]) {
        table_.fail(fmt::format("{} matches both {} and {}", table_.describe(found[0]),
                                cite(names_[*rival]), cite(names_[feature])),
                    "Give each feature a column with its exact name.");
      }
      owners[found[0]] = feature;
      columns[feature] = found[0];
    }
    if (absent.empty()) return columns;

    std::vector<std::string> unused;
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (!owners[column]) unused.push_back(head_[column]);
    }
    fail_as_absent(absent, unused);
  }

  [[noreturn]] void fail_as_absent(const Indices& absent,
                                   const std::vector<std::string>& unused) const {
    const std::string& name = names_[absent[0]];
    std::string cause = "no column matches the feature " + cite(name);
    if (absent.size() > 1) cause += fmt::format(", nor {} more", absent.size() - 1);
    std::string remedy = unused.empty() ? "Add it to the table." : suggest_nearest(name, unused);
    if (table_.width() >= names_.size()) {
      Indices first(names_.size());
      std::iota(first.begin(), first.end(), 0);
      if (absent.size() == names_.size() && head_is_data(first)) fail_as_data();
      remedy += " If the columns are in the model's order under other names, add --by-position.";
    } else if (table_.width() == 1 && absent.size() == names_.size()) {
      remedy = "Separate the columns with commas, semicolons or tabs.";
    }
    table_.fail(std::move(cause), std::move(remedy));
  }

  [[nodiscard]] Indices by_position(const Indices& carried) {
    Indices columns(table_.width());
    std::iota(columns.begin(), columns.end(), 0);
    const std::size_t wanted = names_.size();
    if (table_.has_header()) {
      const bool may_be_data = !head_[0].empty() && columns.size() >= wanted;
      if (may_be_data && head_is_data({columns.begin(), columns.begin() + std::ssize(names_)})) {
        fail_as_data();
      }
      // pandas and R leave the index without a name, and pandas reads that back as "Unnamed: 0".
      // Only the ends are cut, since dropping a column between two features would shift the rest.
      const auto named = [&](std::size_t column) {
        return !head_[column].empty() && !head_[column].starts_with("Unnamed: ");
      };
      columns.erase(columns.begin(), std::ranges::find_if(columns, named));
      while (!columns.empty() && !named(columns.back())) columns.pop_back();
    }
    if (columns.size() > wanted) {
      Indices rest = columns;
      std::erase_if(rest, [&](std::size_t column) { return holds(carried, column); });
      if (rest.size() >= wanted) columns = std::move(rest);
    }
    const bool asked = options_.by_position || options_.no_header;
    if (columns.size() < wanted || (columns.size() > wanted && !asked))
      fail_on_count(columns.size());
    if (columns.size() > wanted) {
      refuse_index(columns[0]);
      notice(fmt::format("{} to {} are read as the features, and the {} after them ignored.",
                         table_.describe(columns[0]), table_.describe(columns[wanted - 1]),
                         columns.size() == wanted + 1 ? "one" : "others"));
      columns.resize(wanted);
    }
    if (table_.has_header()) check_header(columns);
    return columns;
  }

  [[noreturn]] void fail_on_count(std::size_t count) const {
    const char* remedy = "Give each feature a column, in the model's order.";
    if (count == 1) remedy = "Separate the columns with commas, semicolons or tabs.";
    if (count > names_.size()) {
      remedy =
          "If the features come first, add --by-position. Otherwise remove the other columns, or "
          "name an index with --id.";
    }
    table_.fail(fmt::format("the table has {} {}column{}, and the model{} has {} feature{}", count,
                            count < table_.width() ? "usable " : "", count == 1 ? "" : "s",
                            model_.has_names() ? "" : ", which has no names to match,",
                            names_.size(), names_.size() == 1 ? "" : "s"),
                remedy);
  }

  /// With columns to spare, an index in front would shift every feature.
  void refuse_index(std::size_t column) {
    constexpr std::array index_names{"id", "index", "idx", "row", "row_id", "rowid", "no", "#"};
    const std::string name = table_.has_header() ? fold_name(head_[column]) : "";
    if (name == fold_name(names_[0])) return;
    if (std::ranges::find(index_names, name) == index_names.end() && !counts_rows(column)) return;
    table_.fail(table_.describe(column) + " looks like an index, not like the first feature",
                fmt::format("If it is one, add --id {}. Otherwise remove the columns after the "
                            "last feature.",
                            column + 1));
  }

  bool counts_rows(std::size_t column) {
    std::size_t counted = 0;
    bool counting = true;
    double last = 0;
    table_.look_ahead(10, [&](Cells cells) {
      if (all_empty(cells)) return true;
      const double number = parse_number(trim_cell(cells[column])).value_or(-1);
      counting = counted++ == 0 ? number == 0 || number == 1 : number == last + 1;
      last = number;
      return counting;
    });
    return counting && counted >= 2;
  }

  void check_header(const Indices& columns) const {
    if (head_counts_columns(columns)) {
      // Two columns of data start with 0 and 1 too often.
      if (columns.size() < 3 && !options_.by_position) {
        table_.fail("this line may be a header or data", "Add --by-position or --no-header.");
      }
      notice(fmt::format("line {} is read as the header. If it is data, add --no-header.",
                         table_.head_line()));
    } else if (head_is_data(columns)) {
      fail_as_data();
    }
    if (!model_.has_names()) return;
    const NameIndex index(names_);
    for (std::size_t feature = 0; feature < columns.size(); ++feature) {
      const auto named = index.find(head_[columns[feature]]);
      if (named.size() != 1 || named[0] == feature) continue;
      return notice(fmt::format("{} is read by its position, as the feature {}.",
                                table_.describe(columns[feature]), cite(names_[feature])));
    }
  }

  /// 0, 1, 2, ... is the header that pandas gives to an array.
  [[nodiscard]] bool head_counts_columns(const Indices& columns) const {
    for (std::size_t feature = 0; feature < columns.size(); ++feature) {
      if (head_[columns[feature]] != std::to_string(feature)) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t values_in_head(const Indices& columns) const {
    std::size_t values = 0;
    for (std::size_t feature = 0; feature < columns.size(); ++feature) {
      const std::string& cell = head_[columns[feature]];
      if (cell != names_[feature] && values_.is_value(feature, cell)) ++values;
    }
    return values;
  }

  [[nodiscard]] bool head_is_data(const Indices& columns) const {
    return !head_counts_columns(columns) && 2 * values_in_head(columns) >= columns.size();
  }

  [[nodiscard]] bool head_is_names(const Indices& columns) const {
    if (columns.size() >= 3 && head_counts_columns(columns) && values_in_head(columns) > 0) {
      notice("the first row counts 0, 1, 2, ... If it is a header, leave out --no-header.");
    }
    return values_in_head(columns) == 0;
  }

  Table& table_;
  const Model& model_;
  const CellReader& values_;
  const TableOptions& options_;
  const std::vector<std::string>& head_ = table_.head();
  const std::vector<std::string> names_ = trimmed_names(model_);
};

}  // namespace

HeaderFit header_fit(const Model& model, const TableOptions& options) {
  const std::size_t wanted = model.features().size();
  if (options.no_header) {
    return [wanted](Cells cells) {
      return std::min(1.0, static_cast<double>(cells.size()) / static_cast<double>(wanted));
    };
  }
  if (options.by_position || !model.has_names()) {
    return [wanted](Cells cells) { return fit_by_shape(cells, wanted); };
  }
  return [wanted, index = NameIndex(trimmed_names(model))](Cells cells) {
    const std::size_t named = std::ranges::count_if(
        cells, [&](std::string_view cell) { return !index.find(trim_cell(cell)).empty(); });
    if (named >= wanted) return 1.0;
    return (static_cast<double>(named) + fit_by_shape(cells, wanted) / 2) /
           static_cast<double>(wanted);
  };
}

Columns match_columns(Table& table, const Model& model, const CellReader& values,
                      const TableOptions& options) {
  return Matcher(table, model, values, options).match();
}

}  // namespace bbxp
