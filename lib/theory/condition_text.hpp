#pragma once

#include <cstddef>
#include <string>

#include "theory/theory.hpp"

namespace bbxp {

/// Text that parse_condition() reads. See Oracle::describe().
std::string describe_condition(const Theory& theory, const Condition& given, RowView row);

std::string describe_value(const Theory& theory, RowView row, std::size_t feature);

}  // namespace bbxp
