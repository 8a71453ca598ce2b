#include "readers/lightgbm_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bbxp/error.hpp"
#include "model/limits.hpp"
#include "model/validate.hpp"
#include "readers/words.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::readers {

void Block::add(std::string_view line, std::size_t number) {
  const std::string_view key = take_until(line, '=');
  lines_.push_back({key, line, number});
}

const Block::Line* Block::find(std::string_view key) const {
  const auto line = std::ranges::find(lines_, key, &Line::key);
  return line == lines_.end() ? nullptr : &*line;
}

std::string_view Block::text(std::string_view key) const {
  return has(key) ? find(key)->value : "";
}

std::vector<std::string_view> Block::words(std::string_view key, std::size_t count) const {
  std::vector<std::string_view> list = split_words(text(key));
  if (list.size() == count) return list;
  fail(key, has(key) ? fmt::format("the line has {} values, and needs {}", list.size(), count)
                     : "the line is missing");
}

std::vector<double> Block::numbers(std::string_view key, std::size_t count) const {
  std::vector<double> list;
  for (const std::string_view word : words(key, count)) {
    const std::optional<double> number = parse_number(word);
    if (!number) fail(key, cite(word) + " is not a number");
    list.push_back(*number);
  }
  return list;
}

std::vector<std::int64_t> Block::integers(std::string_view key, std::size_t count,
                                          std::int64_t least, std::int64_t most) const {
  std::vector<std::int64_t> list;
  for (const double number : numbers(key, count)) {
    if (number != std::trunc(number) || number < static_cast<double>(least) ||
        number > static_cast<double>(most)) {
      fail(key, fmt::format("{} is out of range (whole numbers, {} to {})", number, least, most));
    }
    list.push_back(static_cast<std::int64_t>(number));
  }
  return list;
}

void Block::fail(std::string_view key, std::string cause, std::string remedy) const {
  throw Error({.place = fmt::format("line {}, {}", has(key) ? find(key)->number : first_line_, key),
               .cause = std::move(cause),
               .remedy = std::move(remedy)});
}

LightgbmText split_lightgbm(std::string_view text) {
  constexpr std::string_view parameter = "[categorical_feature: ";
  constexpr std::string_view pandas = "pandas_categorical:";
  LightgbmText file;
  bool in_trees = true;
  bool in_parameters = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_until(text, '\n');
    line = line.substr(0, line.find_last_not_of(" \r") + 1);
    if (line == "end of trees" || line == "feature importances:") {  // Old files lack the first.
      file.lacks_ending = file.lacks_ending || line == "end of trees";
      in_trees = false;
    } else if (in_trees && line.starts_with("Tree=")) {
      file.trees.emplace_back(number);
      check_count("trees or more", file.trees.size(), limits::trees);
    } else if (in_trees && !line.empty()) {
      (file.trees.empty() ? file.header : file.trees.back()).add(line, number);
    } else if (line == "parameters:" || line == "end of parameters") {
      in_parameters = line == "parameters:";
      file.lacks_ending = false;
    } else if (line.starts_with(parameter)) {
      line.remove_prefix(parameter.size());
      file.categorical_feature = take_until(line, ']');
    } else if (line.starts_with(pandas)) {
      file.pandas_categorical = line.substr(pandas.size());
      file.lacks_ending = file.pandas_categorical.empty();
    }
  }
  if (in_trees || in_parameters) {
    throw Error(fmt::format(R"(the line "end of {}" is missing, so the file is truncated)",
                            in_trees ? "trees" : "parameters"),
                "Save it again.");
  }
  return file;
}

}  // namespace bbxp::readers
