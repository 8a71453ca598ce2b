#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "bbxp/model_file.hpp"

namespace bbxp::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Nothing if the input is refused. Outside of this, an Error is a fault and ends the run.
template <class Read>
auto unless_refused(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error&) {
    return {};
  }
}

inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

/// A model with every kind of feature, and with the names that the seeds use.
inline Model mixed_model(const std::string& precision) {
  return parse_model(R"({"bbxp_model": 1, "arithmetic": {"input": ")" + precision + R"("},
    "features": ["age", "net_income", "a: b", {"name": "married", "kind": "boolean"},
      {"name": "status", "labels": ["employed", "self employed", "x,y", "NA", ""]},
      {"name": "grade", "kind": "categorical"},
      {"name": "city", "labels": [-4, 1.5, 10], "unseen": "other"},
      "sex_F", "sex_M", "size_M", "size_L"],
    "trees": [
      {"if": "age", "<=": 30.5, "missing": "then", "then": 1,
       "else": {"if": "net_income", "<=": 0.1, "zero_is_missing": true, "then": 2, "else": 3}},
      {"if": "status", "in": ["employed", "x,y"],
       "then": {"if": "grade", "in": [0, 2, 70], "then": -1, "else": 4},
       "else": {"if": "city", "in": [1.5], "then": 5, "else": {"if": "married", "then": 6, "else": 7}}},
      {"if": "sex_F", "<=": 0.5,
       "then": {"if": "size_L", "<=": 0, "then": 8, "else": 9},
       "else": {"if": "a: b", "<=": "inf", "then": 10, "else": 11}}]})");
}

}  // namespace bbxp::fuzz
