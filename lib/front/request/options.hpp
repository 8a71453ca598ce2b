#pragma once

// The table of options: the command's flags, and Python's keywords.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "request/request.hpp"

namespace bbxp::front {

struct Option {
  /// Every value arrives as text. That of `on_off`, or of an optional count left out, is empty.
  enum class Type : std::uint8_t {
    on_off,
    text,
    number,
    count,
    optional_count,
    interval,
    weight,
    input_file,
    output_file,
  };
  /// Python has it in the query's method, in the constructor of an Explainer, or not at all.
  enum class Keyword : std::uint8_t { of_query, of_model, none };

  struct Value {
    Type type;
    std::string placeholder;
    std::function<void(Request&, const std::string&)> read;
    bool repeatable = false;
  };

  std::string name;  ///< In capitals for what the command takes by position.
  Value value;
  std::string help;
  std::string excludes{};  ///< Names, with spaces between them.
  Keyword keyword = Keyword::of_query;
  bool required = false;
  std::string heading{};  ///< In the command's help.

  [[nodiscard]] bool is_positional() const { return name[0] < 'a'; }
  /// `--at-least`, or `at_least`.
  [[nodiscard]] std::string spelled(Spelling spelling) const;
};

/// A query takes whole groups of options.
const std::vector<Option>& option_group(std::string_view key);

/// The library's message, with each option in backticks as this front end writes it. What is in
/// double quotes is the user's own text, and stays as it is.
std::string spelled(std::string_view message, Spelling spelling);
std::string spelled(const Problem& problem, Spelling spelling);

/// An option of that name, and one that Python has if there are several. Null if there is none.
const Option* find_option(std::string_view name);
std::vector<std::string_view> words_in(std::string_view text);

}  // namespace bbxp::front
