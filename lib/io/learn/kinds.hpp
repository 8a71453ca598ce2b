#pragma once

// Which kind a column of numbers is, wherever it was read from.

#include <optional>
#include <vector>

#include "bbxp/fit.hpp"

namespace bbxp::learn {

/// How many values a column holds, if they are few; otherwise `most` + 1.
std::size_t count_distinct(const DataColumn& column, std::size_t most);
bool holds_whole_numbers(const DataColumn& column);

/// Whether a feature is Boolean.
bool holds_flags(const std::vector<double>& values);
/// Whether a target names two classes, as with 0 and 1, or -1 and 1.
bool holds_two_classes(const DataColumn& target);

/// Its numbers become its labels.
void make_categorical(DataColumn& column);
/// A model takes a code for missing like any other number, so no category may have that one.
void reserve_code(DataColumn& column, std::optional<double> missing);

}  // namespace bbxp::learn
