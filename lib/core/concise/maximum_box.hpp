#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "concise/data.hpp"
#include "concise/witness_finder.hpp"

namespace bbxp::concise {

/// Branch and bound for the box that covers the most rows of the data: the maximum box problem
/// (Eckstein and others, 2002), with witnesses as its negative points, found as they are needed.
///
/// A node has an *inner* box that the answer contains, and the rows that it may still cover. If
/// their hull has no witness, that is the answer. Otherwise the answer leaves one of the witness's
/// cells out, which loses the rows in that cell and beyond it, or takes it into the inner box.
class MaximumBox {
 public:
  /// Hears of a box with no witness that covers more rows than any before. It returns how many the
  /// next has to beat, or nothing if the budget ran out.
  using OnBetter = std::function<std::optional<std::size_t>(const Box& box)>;
  enum class Outcome : std::uint8_t { proven, gave_up, stopped };

  /// It gives up after this many steps in all.
  MaximumBox(Instance& instance, const Data::Compiled& data, const Box& room, std::uint64_t steps,
             OnBetter on_better);

  /// Looks among the boxes that contain `start` for those that cover more than `to_beat` rows.
  Outcome run(const Box& start, std::size_t to_beat);

 private:
  using Rows = std::span<const Point*>;

  /// The rows whose cell of one variable is in a range.
  struct Cut {
    VariableId variable = 0;
    CellRange cells{};
    std::size_t loss = 0;

    [[nodiscard]] bool takes(const Point& row) const {
      return row[variable] - cells.first < cells.size();
    }
  };
  struct Witness {
    Point point;
    HillClimber* climber = nullptr;  ///< Of the goal that it meets.
  };
  struct Node {
    Box inner;
    Rows rows;
    /// Of the first `seen` witnesses, those that may be in the hull.
    std::vector<std::size_t> known{};
    std::size_t seen = 0;
  };

  Outcome visit(Node node);
  bool report();
  std::optional<Box> narrow(Node& node);
  static Rows without(Rows rows, std::span<const Cut> cuts);
  std::optional<Point> strong_witness(const Node& node, const Box& outer);
  Box survey(Node& node);
  [[nodiscard]] Cut cut_of(VariableId id, CellRange cells) const;
  [[nodiscard]] std::vector<Cut> cuts_at(VariableId id, Cell cell, const Box& inner) const;
  [[nodiscard]] VariableId weakest_variable(const Point& witness) const;
  [[nodiscard]] std::size_t least_loss(const Point& witness) const;
  void draw_in(HillClimber& climber, Box outer, std::size_t enough) const;

  Instance& instance_;
  const Theory& theory_;
  WitnessFinder finder_;
  std::uint64_t most_steps_;
  std::uint64_t steps_ = 0;
  OnBetter on_better_;
  std::size_t to_beat_ = 0;
  std::optional<Box> unreported_;
  std::uint64_t found_at_ = 0;  // The step that found it.
  std::vector<const Point*> rows_;
  std::vector<Witness> witnesses_;

  // For each cell, as of the last survey.
  std::vector<std::size_t> rows_before_;
  std::vector<std::size_t> losses_;  // The fewest rows that a box without it loses.
};

}  // namespace bbxp::concise
