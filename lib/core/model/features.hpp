#pragma once

// What several folders ask of a model's features and trees.

#include <span>
#include <string>
#include <vector>

#include "bbxp/model.hpp"
#include "bbxp/term.hpp"

namespace bbxp {

/// Frameworks set missing values apart with thresholds past this. They say nothing about the data.
inline constexpr double far_out = 1e30;

/// The least and the greatest leaf.
Interval leaf_range(const Tree& tree);

std::vector<std::string> names_of(std::span<const Feature> features);

/// For each feature, its greatest finite value in the rows minus its least; 0 if there is none.
std::vector<double> spreads_in(const Model& model, std::span<const Row> rows);

}  // namespace bbxp
