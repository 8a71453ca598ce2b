// From rows to a pruned CART, and from that to a model's trees.

#include "learn/cart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/arithmetic.hpp"
#include "model/limits.hpp"

namespace bbxp::learn {
namespace {

/// Writes a CART with ordinary splits alone. A surrogate becomes a split on "is missing", with
/// copies of both children under it.
class Expansion {
 public:
  Expansion(const Job& job, const Cart& cart)
      : job_(job), cart_(cart), known_(job.data.columns.size(), Known::nothing) {
    nodes_.reserve(cart.nodes.size());
    write(0, 0);
  }

  std::vector<Tree> trees() && {
    const std::size_t outputs = job_.outputs();
    Job::check_leaves(leaves_.size() * outputs);
    std::vector<Tree> trees(outputs - 1, Tree{nodes_});
    trees.push_back({std::move(nodes_)});
    for (std::size_t output = 0; output < outputs; ++output) {
      trees[output].output = output;
      for (const auto& [leaf, source] : leaves_) {
        trees[output].nodes[leaf].value = cart_.values[source * outputs + output];
      }
    }
    return trees;
  }

 private:
  /// What the path so far says of a feature's value.
  enum class Known : std::uint8_t { nothing, present, missing };

  /// Writes a node from its test number `from` on, and returns where.
  std::uint32_t write(std::uint32_t at, std::size_t from) {
    const CartNode& node = cart_.nodes[at];
    if (node.is_leaf()) return write_leaf(at);
    const Node& test = node.tests[from];
    const bool is_last = from + 1 == node.tests.size();
    const Known known = known_[test.feature];
    const std::uint32_t left = node.first_child + test.left;
    const std::uint32_t right = node.first_child + test.right;
    if (known == Known::missing) {
      return is_last ? write(test.missing_goes_left ? left : right, 0) : write(at, from + 1);
    }
    const std::uint32_t written = nodes_.size();
    if (is_last || known == Known::present) {
      nodes_.push_back(test);
      branch(written, &Node::left, test.missing_goes_left ? known : Known::present, left, 0);
      branch(written, &Node::right, test.missing_goes_left ? Known::present : known, right, 0);
    } else {
      // No category is in an empty set, and every number is at most infinity.
      const bool missing_is_left = job_.is_categorical(test.feature);
      nodes_.push_back(
          {.feature = test.feature, .threshold = infinity, .missing_goes_left = missing_is_left});
      branch(written, missing_is_left ? &Node::right : &Node::left, Known::present, at, from);
      branch(written, missing_is_left ? &Node::left : &Node::right, Known::missing, at, from);
    }
    return written;
  }

  void branch(std::uint32_t parent, std::uint32_t Node::*side, Known known, std::uint32_t at,
              std::size_t from) {
    if (++depth_ > limits::depth) refuse("a depth of", limits::depth, "");
    const std::uint32_t feature = nodes_[parent].feature;
    std::swap(known_[feature], known);
    const std::uint32_t child = write(at, from);
    nodes_[parent].*side = child;
    known_[feature] = known;
    --depth_;
  }

  std::uint32_t write_leaf(std::uint32_t at) {
    if (job_.options.surrogates > 0 && leaves_.size() == limits::surrogate_leaves) {
      refuse("the limit of", limits::surrogate_leaves, " leaves");
    }
    leaves_.emplace_back(nodes_.size(), at);
    nodes_.emplace_back();
    return leaves_.back().first;
  }

  [[noreturn]] static void refuse(const char* what, std::size_t limit, const char* unit) {
    throw Error(
        fmt::format("with its surrogates expanded, the tree would pass {} {}{}", what, limit, unit),
        "Lower `max_depth`, or the number of `surrogates`.");
  }

  const Job& job_;
  const Cart& cart_;
  std::vector<Known> known_;
  std::vector<Node> nodes_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> leaves_;  ///< Here, and in the CART.
  std::size_t depth_ = 0;
};

/// The sum of the squared errors of a leaf's rows, or how many are not of its commonest class.
double error_of_leaf(const Job& job, const Cart& cart, std::uint32_t at) {
  const CartNode& leaf = cart.nodes[at];
  if (job.classes() == 0) return leaf.risk * cart.nodes[0].rows;
  const auto shares = std::span(cart.values).subspan(at * job.outputs(), job.outputs());
  const double largest =
      job.classes() == 2 ? std::max(shares[0], 1 - shares[0]) : std::ranges::max(shares);
  return std::round((1 - largest) * leaf.rows);
}

void add_gains_and_error(const Job& job, const Cart& cart, Learned& learned) {
  learned.gains.resize(job.data.columns.size());
  double error = 0;
  for (std::vector<std::uint32_t> open{0}; !open.empty();) {
    const std::uint32_t at = open.back();
    open.pop_back();
    if (const CartNode& node = cart.nodes[at]; node.is_leaf()) {
      error += error_of_leaf(job, cart, at);
    } else {
      learned.gains[node.tests[0].feature] += cart.gain(node);
      open.insert(open.end(), {node.first_child, node.first_child + 1});
    }
  }
  learned.total_error = error;
}

void tell_of_limits(const Job& job, const Cart& cart) {
  const NoticeHandler& notice = job.options.notice;
  if (cart.reached_depth_limit) {
    notice(fmt::format("the tree stops at the depth limit of {}.", limits::depth));
  }
  for (const std::size_t feature : cart.inexact_features) {
    notice(fmt::format(
        "{} has too many labels to weigh every set of them, so some splits may not be the best.",
        title_of(job.data, feature)));
  }
}

}  // namespace

Learned learn_tree(const Job& job, const Rows& rows) {
  const FitOptions& options = job.options;
  const double own_share = 1 / (1 + static_cast<double>(options.folds));
  Cart cart = grow_cart(job.part(0, own_share), rows);
  if (options.notice) tell_of_limits(job, cart);
  Learned learned{.ensemble = job.frame, .alpha = options.alpha};
  if (options.alpha > 0 || options.folds > 0 || options.pruning_path) {
    Pruning pruning = weakest_links(cart);
    if (options.folds > 0)
      learned.alpha = cross_validate(job.part(own_share, 1), rows, pruning.path);
    for (std::size_t at = 0; at < cart.nodes.size(); ++at) {
      if (pruning.prunes(at, learned.alpha)) cart.nodes[at].tests.clear();
    }
    if (options.pruning_path) learned.pruning_path = std::move(pruning.path);
  }
  add_gains_and_error(job, cart, learned);
  Ensemble& ensemble = learned.ensemble;
  ensemble.trees = Expansion(job, cart).trees();
  if (job.classes() == 2) ensemble.classes.threshold = 0.5;
  const bool entropy = options.criterion == FitOptions::Criterion::entropy;
  ensemble.origin = fmt::format("bbxp tree, {}", job.classes() == 0 ? "squared error"
                                                 : entropy          ? "entropy"
                                                                    : "Gini");
  return learned;
}

}  // namespace bbxp::learn
