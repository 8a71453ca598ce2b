#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "search/goal.hpp"
#include "search/leaf_masks.hpp"

namespace bbxp {

class Diver;

/// Variables that share no tree can be searched apart, at the sum of their costs instead of the
/// product. Each such component keeps only the cells of its best rows: any other row does no
/// better than one that takes its cells for this component from those.
class Components {
 public:
  explicit Components(const LeafMasks& masks);
  ~Components();

  /// The next subproblem is a root. What is solved there is solved for the whole search.
  void reset();
  /// Narrows all components but one in `box`, which starts as the subproblem's. False if there was
  /// nothing to gain. It tries less often after that, so that a model in one piece pays little.
  bool narrow(Subproblem& problem, const Goal& goal, Budget& budget, Box& box);

 private:
  /// Numbers the components that have trees, and returns how many there are.
  std::uint32_t find(const Subproblem& problem);
  bool narrow_one(Subproblem& problem, std::uint32_t component, Cost noise, Budget& budget,
                  Box& box);

  const LeafMasks& masks_;
  bool at_root_ = true;
  std::uint64_t pause_ = 0;      // Nodes until the next try.
  std::uint64_t allowance_ = 0;  // Nodes for one component.
  std::vector<std::uint32_t> of_variable_;
  std::vector<std::uint32_t> of_tree_;
  Restriction restriction_;
  Subproblem part_;

  std::unique_ptr<Diver> diver_;
};

}  // namespace bbxp
