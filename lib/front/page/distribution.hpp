#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "bbxp/oracle.hpp"

namespace bbxp::page {

/// One feature's values in the data, as conditions see them.
struct Column {
  /// The values from `first` up to, but without, `end` are drawn from `span.lo` to `span.hi`.
  struct Bar {
    Interval span{};
    std::size_t first = 0;
    std::size_t end = 0;
  };

  std::vector<double> by_row{};  ///< NaN if missing.
  std::vector<double> sorted{};  ///< Without the missing ones.
  std::vector<Bar> bars{};
  bool whole_numbers = false;

  /// How many rows have this value, which may be NaN.
  [[nodiscard]] std::size_t count(double value) const;
  /// The places in `sorted` of the values within a condition's bounds.
  [[nodiscard]] Bar within(const Condition& condition) const;
};

/// The rows of the data that are in the domain. Each column is worked out when it is first needed.
class Distribution {
 public:
  Distribution(const Oracle& oracle, std::span<const Row> data);

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  const Column& column(std::size_t feature);
  /// How many rows meet every condition.
  std::size_t covered(std::span<const Condition> term);
  /// "12%". Only none is 0%, and only all is 100%.
  [[nodiscard]] std::string share(std::size_t count) const;

 private:
  Oracle oracle_;
  std::vector<RowView> rows_;
  std::map<std::size_t, Column> columns_;
};

}  // namespace bbxp::page
