#pragma once

#include <optional>
#include <string_view>

#include "bbxp/tradeoff.hpp"
#include "page/frame.hpp"

namespace bbxp::page {

/// What the curve of a trade-off is about.
struct CurveSubject {
  std::string_view quantity{};     ///< Such as "prediction".
  std::optional<Interval> goal{};  ///< Shaded,
  std::string_view goal_name{};    ///< and called this in the legend.
};

/// The curve, a slider that walks along it, and the same steps as a table.
Markup curve(const Oracle& oracle, RowView row, const Tradeoff& tradeoff,
             const CurveSubject& subject);

}  // namespace bbxp::page
