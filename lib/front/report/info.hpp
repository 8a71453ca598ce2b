#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "notation/subject.hpp"

namespace bbxp::report {

/// What a model is made of. As CSV, it is the table of features.
std::string info(const Model& model, Format format);

// What the report of a fit says of its model too.

struct ModelSize {
  std::size_t leaves = 0;
  std::size_t depth = 0;
};
ModelSize size_of(const Model& model);

std::string name_of(Feature::Kind kind);
std::string json_labels(const std::vector<std::string>& labels, LabelType type);
/// As many of the labels as fit on a line.
std::string some_labels(const std::vector<std::string>& labels);

}  // namespace bbxp::report
