#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bbxp/queries.hpp"
#include "queries/violations.hpp"
#include "queries/warm_starts.hpp"
#include "search/search.hpp"
#include "theory/theory.hpp"

namespace bbxp {

/// A row and its target, and what every search for its explanation shares.
struct Instance {
  /// Throws Error if the row itself is outside the target.
  Instance(const Oracle& asked, RowView values, const Target& target, const QueryOptions& given);

  const Oracle& oracle;
  const Theory& theory;
  const QueryOptions& options;
  Violations violations;
  Point row;
  Budget budget;
  double prediction = 0;  ///< As in Explanation.
};

/// The steps of G (Audemard and others, 2023). It grows a box around a row, and at every moment no
/// row of the box leaves the target. Each step takes the `room` that the box may fill, and is false
/// if the budget ran out.
///
/// Whether a cell can join depends only on the other variables, and once it cannot it never will,
/// since the box only grows. So one turn for each variable makes the term minimal, and the result
/// depends on the order alone.
class Generator {
 public:
  /// The box holds the row, and no row that leaves the target.
  Generator(Instance& instance, Box start);

  [[nodiscard]] const Box& box() const { return box_; }
  /// Whether the cell is known to be one that can never join.
  [[nodiscard]] bool is_closed(Cell cell) const { return closed_.contains(cell); }
  /// How many calls of widen() and turns of free_variables() are over.
  [[nodiscard]] std::size_t steps() const { return steps_; }

  /// The first pass: gives each variable all its room or nothing, and lists them as it goes.
  bool free_variables(const Box& room, std::vector<VariableId>& order);
  /// The second: gives one variable as much of its room as it can take.
  bool widen(VariableId id, const Box& room);
  /// Whether the variable could take all its room. Empty if the budget ran out.
  std::optional<bool> could_free(VariableId id, const Box& room);

 private:
  bool search_extension(VariableId id, const Box& room, bool whole_extension);
  void keep_one_run(CellRange ordered);
  void end_step();

  Instance& instance_;
  const Theory& theory_;
  Search search_;
  Extension extension_;
  Box box_;
  Box trial_;
  Box closed_;
  WarmStarts warm_starts_;
  std::size_t steps_ = 0;
};

}  // namespace bbxp
