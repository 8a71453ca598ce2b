#include "theory/forest.hpp"

#include <algorithm>

namespace bbxp {
namespace {

/// Follows the box down from a node, to a leaf or to a split that divides it.
std::uint32_t descend(const Forest& forest, std::uint32_t index, const Box& box) {
  while (!forest.nodes[index].is_leaf()) {
    const auto [left, right] = forest.sides(forest.nodes[index], box);
    if (left && right) break;
    index = left ? index + 1 : forest.nodes[index].right;
  }
  return index;
}

Interval extremes_below(const Forest& forest, std::uint32_t index, const Box& box) {
  index = descend(forest, index, box);
  const Forest::Node& node = forest.nodes[index];
  if (node.is_leaf()) return {node.value, node.value};
  const Interval left = extremes_below(forest, index + 1, box);
  const Interval right = extremes_below(forest, node.right, box);
  return {std::min(left.lo, right.lo), std::max(left.hi, right.hi)};
}

}  // namespace

Box Forest::whole_box() const {
  Box box(cell_count());
  box.add(CellRange{0, cell_count()});
  return box;
}

Box Forest::box_of(const Point& point) const {
  Box box(cell_count());
  for (const Cell cell : point) box.add(cell);
  return box;
}

void Forest::first_point(const Box& box, Point& point) const {
  point.resize(variables.size());
  for (VariableId id = 0; id < variables.size(); ++id) point[id] = box.first_in(variables[id]);
}

Forest::Sides Forest::sides(const Node& split, const Box& box) const {
  Sides reached;
  for_each_run(split, [&](CellRange run, bool left) {
    bool& side = left ? reached.left : reached.right;
    side = side || box.meets(run);
  });
  return reached;
}

double Forest::value(const Tree& tree, const Point& point) const {
  const Node* node = &nodes[tree.root];
  while (!node->is_leaf()) {
    bool left = true;
    for (const Cell flip : flips_of(*node)) left ^= flip <= point[node->variable];
    node = left ? node + 1 : &nodes[node->right];
  }
  return node->value;
}

Interval Forest::extremes(const Tree& tree, const Box& box) const {
  return extremes_below(*this, tree.root, box);
}

const Forest::Node* Forest::dividing_split(const Tree& tree, const Box& box) const {
  const Node& node = nodes[descend(*this, tree.root, box)];
  return node.is_leaf() ? nullptr : &node;
}

}  // namespace bbxp
