#pragma once

// What a result is about, and the forms that it is written in.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bbxp/queries.hpp"

namespace bbxp::report {

enum class Format : std::uint8_t { text, json, csv };

/// What a result is about.
struct Subject {
  const Model& model;                    ///< With the usage that this result assumes.
  std::string_view domain{};             ///< The name of the domain's file, if there is one.
  std::optional<std::size_t> output{};   ///< The output that was asked about.
  bool margin = false;                   ///< The question was about the margin.
  std::optional<std::size_t> index{};    ///< Of the row in its table.
  std::optional<std::string_view> id{};  ///< Of the row, from a column that the user chose.
  RowView row{};
  std::span<const std::size_t> booleans{};  ///< As in Record.
};

/// One result, ready to print.
struct Entry {
  std::string body{};
  std::string heading{};         ///< Goes before the first result only.
  std::string_view separator{};  ///< Goes before each of the others.
};

std::string_view name_of(Stop stop);

/// The label of the class that a classifier gives the row.
const std::string& predicted_label(const Model& model, RowView row);

}  // namespace bbxp::report
