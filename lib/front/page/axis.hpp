#pragma once

#include <string>
#include <vector>

#include "bbxp/term.hpp"

namespace bbxp::page {

/// The numbers that an axis has to show. Frameworks write infinity as a huge number, so those are
/// left to fall off its ends.
class Extent {
 public:
  void add(double value);
  [[nodiscard]] bool empty() const { return span_.lo > span_.hi; }
  [[nodiscard]] Interval span() const { return empty() ? Interval{0, 0} : span_; }

 private:
  Interval span_{Interval{}.hi, Interval{}.lo};
};

/// A linear scale that holds an extent with room to spare.
class Axis {
 public:
  struct Tick {
    double percent = 0;
    std::string label{};
  };

  explicit Axis(const Extent& extent);

  /// From 0 to 100, even for a value beyond the ends.
  [[nodiscard]] double percent(double value) const;
  /// Round numbers, few enough to fit side by side on a phone.
  [[nodiscard]] std::vector<Tick> ticks(bool whole_numbers = false) const;

 private:
  Interval ends_;
};

}  // namespace bbxp::page
