#pragma once

// The steps from margins to predictions and to a class.

#include <cstddef>
#include <span>
#include <vector>

#include "bbxp/model.hpp"

namespace bbxp {

/// Whether a prediction depends on the margins of the other outputs.
bool couples_outputs(const Link& link);

/// What the link's function is applied to.
double link_argument(const Ensemble& ensemble, double margin);

/// The link alone, if it couples no outputs. Monotone in the margin.
double apply_link(const Ensemble& ensemble, double margin);

/// The link and then the transform, for a link that couples no outputs. Monotone in the margin.
double prediction_of_margin(const Model& model, double margin);

std::vector<double> predictions_of_margins(const Model& model, std::span<const double> margins);

/// For a classifier.
std::size_t class_of_margins(const Model& model, std::span<const double> margins);

}  // namespace bbxp
