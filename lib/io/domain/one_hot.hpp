#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "bbxp/domain.hpp"
#include "bbxp/model.hpp"

namespace bbxp {

/// Finds one-hot groups: names with a common prefix propose them, and rows confirm them.
class OneHotFinder {
 public:
  explicit OneHotFinder(Model model);

  /// A missing value in `row` is NaN.
  void observe(RowView row);
  /// Disjoint groups that every observed row obeys, in the order of their features.
  [[nodiscard]] std::vector<OneHotGroup> groups() const;

 private:
  using Features = std::vector<std::size_t>;

  struct Candidate {
    std::string prefix;  ///< With its separator.
    Features members;
    /// Which members were 1 together in a row. Whether that refutes the group is known only at the
    /// end, since a feature may share the prefix and yet turn out to be no dummy.
    std::set<Features> patterns{};
    bool refuted = false;
  };

  [[nodiscard]] OneHotGroup confirm(const Candidate& candidate) const;

  Model model_;
  std::vector<Candidate> candidates_;
  std::vector<bool> is_dummy_;  ///< 0 or 1 in every row so far.
};

}  // namespace bbxp
