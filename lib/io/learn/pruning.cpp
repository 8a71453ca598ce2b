// Cost-complexity pruning: the subtrees that minimise R(T) + alpha * leaves.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/cart.hpp"
#include "model/arithmetic.hpp"

namespace bbxp::learn {
namespace {

/// Splits that are pruned at one alpha: their mean gain.
struct WeakLink {
  double gain = 0;
  std::size_t splits = 0;

  [[nodiscard]] double alpha() const { return gain / static_cast<double>(splits); }
  bool operator<(const WeakLink& other) const { return alpha() < other.alpha(); }
};

/// Of two heaps. Moving the smaller keeps the whole pass near linear.
std::vector<WeakLink> merged(std::vector<WeakLink> heap, std::vector<WeakLink> other) {
  if (heap.size() < other.size()) heap.swap(other);
  for (const WeakLink& link : other) {
    heap.push_back(link);
    std::push_heap(heap.begin(), heap.end());
  }
  return heap;
}

std::vector<PruningStep> path_of(const Cart& cart, std::vector<WeakLink> links) {
  PruningStep step;
  for (const CartNode& node : cart.nodes) {
    if (!node.is_leaf()) continue;
    ++step.leaves;
    step.impurity += node.risk;
  }
  std::vector<PruningStep> path{step};
  std::sort(links.begin(), links.end());
  for (const WeakLink& link : links) {
    step = {link.alpha(), step.leaves - link.splits, step.impurity + link.gain};
    if (step.alpha == 0) continue;  // An alpha of 0 prunes nothing.
    if (step.alpha <= path.back().alpha * (1 + alpha_tolerance)) {
      step.alpha = path.back().alpha;
      path.pop_back();
    }
    path.push_back(step);
  }
  return path;
}

/// For each node, the error of the rows that reach it, were it a leaf.
std::vector<double> errors_by_node(const Job& job, const Cart& cart, const Rows& rows) {
  std::vector<double> errors(cart.nodes.size());
  for (const auto row : rows) {
    const double truth = job.data.target.values[row];
    for (std::size_t at = 0;;
         at = cart.nodes[at].first_child + cart.nodes[at].child_for(job, row)) {
      const auto values = std::span(cart.values).subspan(at * job.outputs(), job.outputs());
      if (job.classes() == 0) {
        errors[at] += (values[0] - truth) * (values[0] - truth);
      } else {
        const auto chosen = job.classes() == 2 ? (values[0] > 0.5 ? 1 : 0)
                                               : std::ranges::max_element(values) - values.begin();
        errors[at] += static_cast<double>(chosen) == truth ? 0 : 1;
      }
      if (cart.nodes[at].is_leaf()) break;
    }
  }
  return errors;
}

/// Adds how the error on `rows` changes from each of the rising `alphas` to the next.
void add_error_changes(const Job& job, const Cart& cart, const Rows& rows,
                       const std::vector<double>& alphas, std::vector<double>& changes) {
  const std::vector<double> errors = errors_by_node(job, cart, rows);
  const Pruning pruning = weakest_links(cart);
  // A node is a leaf from its own alpha until one of its ancestors is.
  std::vector<std::size_t> ends(cart.nodes.size(), alphas.size());
  for (std::size_t at = 0; at < cart.nodes.size(); ++at) {
    const CartNode& node = cart.nodes[at];
    std::size_t begin = 0;
    if (!node.is_leaf()) {
      const auto first = std::ranges::partition_point(
          alphas, [&](double alpha) { return !pruning.prunes(at, alpha); });
      begin = std::min<std::size_t>(first - alphas.begin(), ends[at]);
      ends[node.first_child] = ends[node.first_child + 1] = begin;
    }
    if (begin == ends[at]) continue;
    changes[begin] += errors[at];
    changes[ends[at]] -= errors[at];
  }
}

}  // namespace

Pruning weakest_links(const Cart& cart) {
  Pruning pruning{.alphas = std::vector<double>(cart.nodes.size())};
  std::vector<std::vector<WeakLink>> heaps(cart.nodes.size());
  for (std::size_t at = cart.nodes.size(); at-- > 0;) {
    const CartNode& node = cart.nodes[at];
    if (node.is_leaf()) continue;
    std::vector<WeakLink>& heap = heaps[at];
    heap = merged(std::move(heaps[node.first_child]), std::move(heaps[node.first_child + 1]));
    // The links below that would outlast this split can only go with it.
    WeakLink own{cart.gain(node), 1};
    while (!heap.empty() && !(heap.front() < own)) {
      own = {own.gain + heap.front().gain, own.splits + heap.front().splits};
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    }
    pruning.alphas[at] = own.alpha();
    heap.push_back(own);
    std::push_heap(heap.begin(), heap.end());
  }
  pruning.path = path_of(cart, std::move(heaps[0]));
  return pruning;
}

double cross_validate(const Job& job, const Rows& rows, std::vector<PruningStep>& path) {
  const std::size_t folds = std::min(job.options.folds, rows.size());
  if (folds < 2) return 0;
  // Each step is tried at the geometric middle of its alphas.
  std::vector<double> alphas(path.size(), infinity);
  for (std::size_t step = 0; step + 1 < path.size(); ++step) {
    alphas[step] = std::sqrt(path[step].alpha) * std::sqrt(path[step + 1].alpha);
  }
  const Rows order = shuffled(job, rows);
  std::vector<double> changes(path.size() + 1);
  for (std::size_t fold = 0; fold < folds; ++fold) {
    Division division;
    for (std::size_t index = 0; index < order.size(); ++index) {
      (index % folds == fold ? division.aside : division.kept).push_back(order[index]);
    }
    const auto share = [&](std::size_t count) { return static_cast<double>(count) / folds; };
    const Cart cart = grow_cart(job.part(share(fold), share(fold + 1)), division.kept);
    add_error_changes(job, cart, division.aside, alphas, changes);
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  const PruningStep* best = path.data();
  for (std::size_t step = 0; step < path.size(); ++step) {
    path[step].cv_error = std::max(0.0, changes[step]) / static_cast<double>(rows.size());
    if (path[step].cv_error <= best->cv_error) best = &path[step];
  }
  return best->alpha;
}

}  // namespace bbxp::learn
