#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "checker/variable.hpp"
#include "model/deadline.hpp"

namespace bbxp::checker {

/// A set of cells. It stands for the rows whose values all lie in them.
class Box {
 public:
  explicit Box(Cell cells) : before_(cells + 1) {}

  [[nodiscard]] Cell size() const { return before_.size() - 1; }
  [[nodiscard]] bool meets(Run run) const { return before_[run.end] > before_[run.first]; }
  [[nodiscard]] bool has(Cell cell) const { return meets({cell, cell + 1}); }

  /// `wanted(cell, is in the box)` says whether it is from now on.
  template <class Wanted>
  void update(Wanted wanted) {
    for (Cell cell = 0, old = 0; cell < size(); ++cell) {
      const bool had = before_[cell + 1] > old;
      old = before_[cell + 1];
      before_[cell + 1] = before_[cell] + (wanted(cell, had) ? 1 : 0);
    }
  }
  void remove(Run run) {
    update([&](Cell cell, bool had) { return had && (cell < run.first || cell >= run.end); });
  }

 private:
  std::vector<Cell> before_;  // How many of its cells come before each.
};

/// A model's trees, each branch with the cells that can go down it.
struct Forest {
  /// Its cells are those of its split's variable that pass every split from the root down to it.
  struct Branch {
    std::uint32_t node = 0;
    std::uint32_t first_run = 0;
    std::uint32_t runs = 0;
  };
  struct Node {
    double value = 0;
    std::uint32_t variable = 0;
    std::array<Branch, 2> branches{};

    [[nodiscard]] bool is_leaf() const { return branches[0].node == 0; }
  };
  struct Tree {
    std::uint32_t root = 0;
    std::uint32_t index = 0;  ///< In the model.
    std::size_t output = 0;
    double grain = 0;  ///< A power of two that divides every leaf.
  };

  /// Throws Error unless each feature is in exactly one partition. The setting must outlive this.
  Forest(const Setting& setting, std::vector<Partition> partitions, const Deadline& deadline = {});

  /// Throws Error for a feature that has none.
  [[nodiscard]] std::uint32_t variable_named(std::size_t feature) const;
  [[nodiscard]] Box box_of(const Term& term) const;
  [[nodiscard]] bool is_empty(const Box& box) const;

  [[nodiscard]] std::span<const Run> cells_of(const Branch& branch) const {
    return {runs.data() + branch.first_run, branch.runs};
  }
  [[nodiscard]] bool reaches(const Box& box, const Branch& branch) const {
    for (const Run run : cells_of(branch)) {
      if (box.meets(run)) return true;
    }
    return false;
  }
  /// For each tree, the least and the greatest leaf that a box, which is not empty, reaches.
  [[nodiscard]] std::vector<Interval> extremes(const Box& box) const;

  std::vector<Variable> variables;
  std::vector<std::uint32_t> variable_of_cell;
  std::vector<bool> sharp;  ///< For each variable: no cell goes down both sides of a split.
  std::vector<Tree> trees;  ///< Those of the setting's output, or all, in the model's order.
  std::vector<Node> nodes;
  std::vector<Run> runs;

 private:
  void add_variables(const Setting& setting, std::vector<Partition> partitions);
  std::uint32_t add_node(const bbxp::Tree& tree, const bbxp::Node& node, std::vector<Branch>& path,
                         const Deadline& deadline);
  void widen(const Box& box, const Node& node, Interval& leaves) const;

  std::vector<std::uint32_t> variable_of_feature_;
};

}  // namespace bbxp::checker
