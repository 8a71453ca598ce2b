#pragma once

#include <span>
#include <string>

#include "bbxp/oracle.hpp"

namespace bbxp::report {

struct ShownWitness {
  std::string title;
  std::string result;  ///< What the model makes of it.
  RowView row;
};

/// Witnesses for people: side by side or, if they have many features, as paragraphs. With a row of
/// `reference`, only the features in which they differ from it are shown.
std::string witness_text(const Oracle& oracle, std::span<const ShownWitness> witnesses,
                         RowView reference = {});

}  // namespace bbxp::report
