#include "concise/maximum_box.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace bbxp::concise {
namespace {

/// The loss of a cell of the inner box, which cannot be left out.
constexpr std::size_t unbearable = std::numeric_limits<std::size_t>::max();

/// Better boxes come in runs, so one is reported only when it has been the best for this many
/// steps.
constexpr std::uint64_t patience = 100;

}  // namespace

MaximumBox::MaximumBox(Instance& instance, const Data::Compiled& data, const Box& room,
                       std::uint64_t steps, OnBetter on_better)
    : instance_(instance),
      theory_(instance.theory),
      finder_(instance, room),
      most_steps_(steps),
      on_better_(std::move(on_better)),
      rows_before_(theory_.forest().cell_count() + 1),
      losses_(theory_.forest().cell_count()) {
  for (const Point& row : data.points) {
    if (is_inside(row, room)) rows_.push_back(&row);
  }
}

MaximumBox::Outcome MaximumBox::run(const Box& start, std::size_t to_beat) {
  to_beat_ = to_beat;
  const Outcome outcome = visit({.inner = start, .rows = rows_});
  return report() ? outcome : Outcome::stopped;
}

bool MaximumBox::report() {
  if (!unreported_) return true;
  const std::optional<std::size_t> covered = on_better_(*std::exchange(unreported_, std::nullopt));
  to_beat_ = covered.value_or(to_beat_);
  return covered.has_value();
}

MaximumBox::Outcome MaximumBox::visit(Node node) {
  while (node.rows.size() > to_beat_) {
    if (steps_ == most_steps_) return Outcome::gave_up;
    if (!instance_.budget.spend()) return Outcome::stopped;
    if (++steps_ == found_at_ + patience && !report()) return Outcome::stopped;
    const std::optional<Box> outer = narrow(node);
    if (!outer) break;
    const std::optional<Point> witness = strong_witness(node, *outer);
    if (instance_.budget.stop() != Stop::done) return Outcome::stopped;
    if (!witness) {
      unreported_ = outer;
      found_at_ = steps_;
      to_beat_ = node.rows.size();
      break;
    }
    // Every valid box leaves the witness out, and loses at least so many rows with it.
    if (least_loss(*witness) >= node.rows.size() - to_beat_) break;

    const VariableId id = weakest_variable(*witness);
    for (const Cut& cut : cuts_at(id, (*witness)[id], node.inner)) {
      Node child = node;
      child.rows = without(node.rows, {&cut, 1});
      if (const Outcome outcome = visit(std::move(child)); outcome != Outcome::proven)
        return outcome;
    }
    node.inner.add((*witness)[id]);
    node.inner.add(node.inner.hull(theory_.variable(id).ordered_cells()));
  }
  return Outcome::proven;
}

/// Drops the rows that no box can cover without a known witness. Returns the hull of the others,
/// unless they are too few.
std::optional<Box> MaximumBox::narrow(Node& node) {
  while (node.seen < witnesses_.size()) node.known.push_back(node.seen++);
  if (node.rows.size() <= to_beat_) return {};
  survey(node);
  for (const std::size_t known : node.known) {
    const Point& witness = witnesses_[known].point;
    std::vector<Cut> cuts;
    for (VariableId id = 0; id < witness.size(); ++id) {
      if (node.inner.contains(witness[id])) continue;
      for (const Cut& cut : cuts_at(id, witness[id], node.inner)) cuts.push_back(cut);
    }
    std::ranges::sort(cuts, {}, &Cut::loss);
    node.rows = without(node.rows, cuts);
    if (node.rows.size() <= to_beat_) return {};
  }
  return survey(node);
}

/// Moves the rows that all the cuts take to the end, and returns the others.
MaximumBox::Rows MaximumBox::without(Rows rows, std::span<const Cut> cuts) {
  const auto taken = std::ranges::partition(rows, [&](const Point* row) {
    return !std::ranges::all_of(cuts, [&](const Cut& cut) { return cut.takes(*row); });
  });
  return rows.first(rows.size() - taken.size());
}

/// A witness in the hull that costs many rows to leave out, if there is any and the budget lasts.
std::optional<Point> MaximumBox::strong_witness(const Node& node, const Box& outer) {
  Witness start{};
  if (node.known.empty()) {
    start.climber = finder_.find(outer).value_or(nullptr);
    if (start.climber == nullptr) return {};
  } else {
    start = witnesses_[std::ranges::max(
        node.known, {}, [&](std::size_t known) { return least_loss(witnesses_[known].point); })];
    start.climber->move_to(start.point);
  }
  draw_in(*start.climber, outer, node.rows.size() - to_beat_);
  const Point& witness = start.climber->point();
  if (witness != start.point) witnesses_.push_back({witness, start.climber});
  return witness;
}

/// Counts the rows by cell, and returns the least box that holds them and the inner one. A cell
/// that would lose too many of them joins the inner box.
Box MaximumBox::survey(Node& node) {
  Box& inner = node.inner;
  std::ranges::fill(rows_before_, 0);
  for (const Point* row : node.rows) {
    for (const Cell cell : *row) ++rows_before_[cell + 1];
  }
  std::partial_sum(rows_before_.begin(), rows_before_.end(), rows_before_.begin());

  Box outer = inner;
  for (VariableId id = 0; id < theory_.variable_count(); ++id) {
    const CellRange cells = theory_.variable(id).cells();
    const CellRange ordered = theory_.variable(id).ordered_cells();
    const CellRange run = inner.hull(ordered);
    for (Cell cell = cells.first; cell < cells.end; ++cell) {
      std::size_t& loss = losses_[cell];
      if (inner.contains(cell)) {
        loss = unbearable;
      } else if (cell >= ordered.end) {
        loss = cut_of(id, {cell, cell + 1}).loss;
      } else {
        const std::size_t below = cut_of(id, {ordered.first, cell + 1}).loss;
        const std::size_t above = cut_of(id, {cell, ordered.end}).loss;
        loss = run.size() == 0 ? std::min(below, above) : cell < run.first ? below : above;
      }
      if (loss > 0) outer.add(cell);
      if (loss >= node.rows.size() - to_beat_) inner.add(cell);
    }
  }
  std::erase_if(node.known,
                [&](std::size_t known) { return !is_inside(witnesses_[known].point, outer); });
  return outer;
}

MaximumBox::Cut MaximumBox::cut_of(VariableId id, CellRange cells) const {
  return {id, cells, rows_before_[cells.end] - rows_before_[cells.first]};
}

/// The ways to leave a cell out. A box that has only the missing value so far may yet go to either
/// side of it.
std::vector<MaximumBox::Cut> MaximumBox::cuts_at(VariableId id, Cell cell, const Box& inner) const {
  const CellRange ordered = theory_.variable(id).ordered_cells();
  if (cell >= ordered.end) return {cut_of(id, {cell, cell + 1})};
  const CellRange run = inner.hull(ordered);
  const Cut below = cut_of(id, {ordered.first, cell + 1});
  const Cut above = cut_of(id, {cell, ordered.end});
  if (run.size() > 0) return {cell < run.first ? below : above};
  return below.loss < above.loss ? std::vector{below, above} : std::vector{above, below};
}

/// The variable in which it costs the fewest rows to leave the witness out.
VariableId MaximumBox::weakest_variable(const Point& witness) const {
  return std::ranges::min_element(witness, {}, [&](Cell cell) { return losses_[cell]; }) -
         witness.begin();
}

std::size_t MaximumBox::least_loss(const Point& witness) const {
  std::size_t least = unbearable;
  for (const Cell cell : witness) least = std::min(least, losses_[cell]);
  return least;
}

/// Moves a witness towards the inner box, so that it costs more rows to leave out, up to `enough`.
void MaximumBox::draw_in(HillClimber& climber, Box outer, std::size_t enough) const {
  for (std::size_t loss = 0; (loss = least_loss(climber.point())) < enough;) {
    const std::size_t wanted = std::min(enough, loss + 1 + loss / 4);
    for (Cell cell = 0; cell < losses_.size(); ++cell) {
      if (losses_[cell] < wanted) outer.remove(cell);
    }
    if (!instance_.budget.has_time() || !climber.find_witness_in(outer)) return;
  }
}

}  // namespace bbxp::concise
