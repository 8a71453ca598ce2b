#pragma once

#include <string_view>

#include "bbxp/ensemble.hpp"
#include "readers/onnx_proto.hpp"
#include "readers/reading.hpp"

namespace bbxp::readers::onnx {

/// Adds the trees to an ensemble that has its features and outputs, and sets its comparison.
/// `leaves` starts the names of the leaves' attributes: "target" or "class". Returns whether every
/// row is sure to reach a weight for every output.
bool read_trees(Reading& reading, const Operator& node, std::string_view leaves,
                Ensemble& ensemble);

}  // namespace bbxp::readers::onnx
