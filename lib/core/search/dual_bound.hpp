#pragma once

#include "search/budget.hpp"
#include "search/instructions.hpp"
#include "search/subproblem.hpp"

namespace bbxp {

/// Dual decomposition (Sontag, Globerson and Jaakkola, 2011): bounds the cost by the sum of each
/// tree's least leaf, after a reparametrisation that shifts cost between the trees.
///
/// Each segment has a shift, and a leaf is adjusted by the least shift among the segments that
/// allow it. A row therefore gains at most the shifts of the segments that it falls in. Taking
/// those off its cells' costs again leaves, for any shifts at all,
///
///     cost >= constant + sum over trees of the least adjusted leaf
///                      + sum over variables of the least (cell's cost - its shifts).
///
/// With no shifts this is the bound by per-tree extremes. Good shifts make the trees agree.
/// A sweep finds them by block coordinate ascent, as in min-sum diffusion (Werner, 2007).
class DualBound {
 public:
  /// The minimum of a segment that allows no leaf, and the shift of one that has no cell left.
  static constexpr LeafCost none = 1 << 30;
  /// After this many sweeps, begin() or extrapolate() must come before the next: they cap the
  /// shifts, which keeps every sum within 32 bits.
  static constexpr int sweeps_per_start = 4;

  explicit DualBound(Instructions instructions) : instructions_(instructions) {}

  /// Takes up a subproblem with the shifts that it has inherited.
  void begin(Subproblem& problem, Cost cutoff);
  /// Gives each variable in turn its best shifts, and deletes the leaves and cells that no row
  /// within the cutoff uses, as reduced-cost fixing does. Stops early once the bound passes the
  /// cutoff, or time is up.
  void sweep(Cost cutoff, Budget& budget);
  /// Carries each shift further the way that it has been going (momentum; Polyak, 1964). Sweeps
  /// alone crawl, and get stuck short of the best bound. This may lower the bound for a while.
  void extrapolate(Cost cutoff, int momentum);

  [[nodiscard]] Cost bound() const { return state_.bound; }
  /// After a sweep: each segment's least leaf, adjusted for all variables but its own.
  [[nodiscard]] const Buffer<LeafCost>& segment_minima() const { return state_.segment_minima; }
  /// After a sweep: how much the bound would rise if its variable were held in each cell.
  [[nodiscard]] const Buffer<Cost>& cell_losses() const { return state_.cell_losses; }

  struct State {
    Subproblem* problem = nullptr;
    Cost bound = 0;
    LeafBuffer costs;             ///< Adjusted, less their tree's least.
    LeafBuffer adjustments;       ///< For each view, one for each leaf.
    Buffer<Cost> variable_parts;  ///< Of the bound.

    Buffer<LeafCost> earlier_shifts;
    Buffer<LeafCost> segment_minima;
    Buffer<LeafCost> differences;
    Buffer<LeafCost> resets;
    Buffer<Cost> cell_losses;
    Buffer<Cost> steps;       ///< A function of one variable's cells, as differences.
    Buffer<LeafCost> shares;  ///< Row k has the least share of 2^k cells from each cell on.
  };

 private:
  Instructions instructions_;
  State state_;
  int sweeps_ = 0;  // Since the shifts were last capped.
};

}  // namespace bbxp
