#pragma once

// The values of options. Each function throws an Error that says what it expected.

#include <cstdint>
#include <string_view>
#include <vector>

#include "request/request.hpp"

namespace bbxp::front {

/// It may be infinite.
double read_number(std::string_view text);
double read_non_negative(std::string_view text);
std::uint64_t read_count(std::string_view text);
Interval read_interval(std::string_view text);
Tolerance read_tolerance(std::string_view text);
LoadOptions::Onnxruntime read_onnxruntime(std::string_view text);
/// `age=2.5`.
std::pair<std::string, double> read_weight(std::string_view text);
Transform read_transform(std::string_view text);
/// Adds `0,3,5-9` to spans that stay rising and disjoint.
void add_rows(std::string_view text, std::vector<RowSpan>& spans);

}  // namespace bbxp::front
