#pragma once

// The features of two models, matched by names and labels.

#include "pairing/pairing.hpp"

namespace bbxp {

/// Returns the joint features, and fills in each side's `places` and `inputs`. Throws Error if the
/// models' features cannot be matched.
std::vector<Feature> match_features(std::array<Side, 2>& sides, const NoticeHandler& notice);

}  // namespace bbxp
