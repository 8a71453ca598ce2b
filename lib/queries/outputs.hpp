#pragma once

// The sums of a model's outputs at points and over boxes, exactly as its framework adds them.

#include <cstddef>
#include <optional>

#include "bbxp/oracle.hpp"

#include "theory/box.hpp"

namespace bbxp {

/// The output that intervals and ranges are about. Throws Error if the oracle has none.
std::size_t chosen_output(const Oracle& oracle);

/// Oracle::predict() of a row whose chosen output has this sum. Monotone, rising or falling.
double prediction_of_sum(const Oracle& oracle, std::size_t output, double sum);

/// The sums that give a prediction in the interval. `lo > hi` if there are none.
Interval sums_within(const Oracle& oracle, const Interval& interval);
/// The sums that give this class, for a classifier with one output.
Interval sums_of_class(const Oracle& oracle, Class label);

double sum_at(const Oracle& oracle, std::size_t output, const Point& point);
/// Rounded addition is monotone, so adding each tree's extremes in order bounds the sum exactly.
Interval sum_bounds(const Oracle& oracle, std::size_t output, const Box& box);

/// Throws Error unless the oracle can be asked about the target.
void validate_target(const Oracle& oracle, const Target& target);

}  // namespace bbxp
