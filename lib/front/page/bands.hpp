#pragma once

#include <cstddef>
#include <vector>

#include "bbxp/page.hpp"
#include "page/axis.hpp"
#include "page/distribution.hpp"
#include "page/frame.hpp"

namespace bbxp::page {

/// Draws conditions on their features' axes.
class Bands {
 public:
  Bands(const Oracle& oracle, Distribution& data);

  /// A list of the term's conditions. Each is drawn as far as it also meets `limits`.
  Markup of(const Term& term, const PageSection& section, const Term& limits = {});

 private:
  Markup on_axis(const Condition& condition, double value);
  Markup as_chips(const Condition& condition, double value, const std::vector<Code>& codes);
  Markup chip(const Condition& condition, double value, double own, const Markup& label);

  Oracle oracle_;
  Distribution& data_;
  std::vector<Extent> thresholds_;  ///< By feature.
};

}  // namespace bbxp::page
