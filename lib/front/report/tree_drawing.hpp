#pragma once

#include <cstddef>
#include <string>

#include "bbxp/model.hpp"

namespace bbxp::report {

/// One of a model's trees. Both throw Error if there is no such tree.
std::string tree_as_text(const Model& model, std::size_t tree);
std::string tree_as_graphviz(const Model& model, std::size_t tree);

}  // namespace bbxp::report
