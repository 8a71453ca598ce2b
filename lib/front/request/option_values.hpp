#pragma once

// The kinds of value in the option table. Each takes the members that lead from a Request to its
// field.

#include <string>
#include <utility>
#include <vector>

#include "request/options.hpp"
#include "request/values.hpp"
#include "text/quoting.hpp"

namespace bbxp::front::value {

using Type = Option::Type;
using Value = Option::Value;
using Text = const std::string&;

inline std::string as_is(Text text) { return text; }

Value one(Type type, Text placeholder, auto read, auto... path) {
  return {type, placeholder,
          [=](Request& request, Text text) { (request.*....*path) = read(text); }};
}
Value many(Type type, Text placeholder, auto read, auto... path) {
  return {type, placeholder,
          [=](Request& request, Text text) { (request.*....*path).push_back(read(text)); }, true};
}

Value on(auto... path) {
  return one(
      Type::on_off, "", [](Text) { return true; }, path...);
}
Value text(Text placeholder, auto... path) { return one(Type::text, placeholder, as_is, path...); }
Value texts(Text placeholder, auto... path) {
  return many(Type::text, placeholder, as_is, path...);
}
Value count(auto... path) { return one(Type::count, "N", read_count, path...); }
Value amount(auto... path) { return one(Type::number, "X", read_non_negative, path...); }
Value input(Text placeholder, auto field) {
  return one(Type::input_file, placeholder, as_is, field);
}
Value output(auto field) { return one(Type::output_file, "FILE", as_is, field); }

template <class Meaning>
Value choice(const std::vector<std::pair<std::string, Meaning>>& choices, auto... path) {
  std::string words;
  for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
  const auto read = [=](Text text) {
    for (const auto& [word, meaning] : choices) {
      if (word == text) return meaning;
    }
    throw Error(cite(text) + " is not one of " + words);
  };
  return one(Type::text, words, read, path...);
}

}  // namespace bbxp::front::value
