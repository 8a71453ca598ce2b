// Gradient boosting with Newton steps, for squared error and logistic loss.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/gradient_tree.hpp"
#include "model/arithmetic.hpp"

namespace bbxp::learn {
namespace {

/// The margins of some rows, and the loss at them.
class Margins {
 public:
  /// They start as the best constants for the first `training` of the rows.
  Margins(const Job& job, const Rows& rows, std::size_t training)
      : classes_(job.classes()), outputs_(job.outputs()), rows_(rows.size()) {
    for (const auto row : rows) truths_.push_back(job.data.target.values[row]);
    if (classes_ == 0) {
      base_ = {mean_of(job.data.target.values, std::span(rows).first(training))};
    } else {
      constexpr double if_absent = 1e-9;
      std::vector<double> counts(classes_);
      for (const double truth : std::span(truths_).first(training))
        ++counts[static_cast<int>(truth)];
      for (const double count : counts)
        base_.push_back(std::log(std::max(count, if_absent) / training));
      if (classes_ == 2) base_ = {base_[1] - base_[0]};
    }
    for (const double start : base_) margins_.insert(margins_.end(), rows_, start);
    slopes_.resize(margins_.size());
  }

  [[nodiscard]] const std::vector<double>& base() const { return base_; }
  std::span<double> of(std::size_t output) { return {&margins_[output * rows_], rows_}; }
  [[nodiscard]] std::span<const Slope> slopes(std::size_t output) const {
    return {&slopes_[output * rows_], rows_};
  }

  void update_slopes() {
    constexpr std::size_t block = 1024;
    for_each_index((rows_ + block - 1) / block, margins_.size(), [&](std::size_t index) {
      const std::size_t end = std::min(rows_, (index + 1) * block);
      for (std::size_t row = index * block; row < end; ++row) update_slopes(row);
    });
  }

  /// Of the rows from `first` on, as of the last update_slopes().
  [[nodiscard]] double loss(std::size_t first) const {
    double total = 0;
    for (std::size_t row = first; row < rows_; ++row) {
      const auto output = static_cast<std::size_t>(classes_ > 2 ? truths_[row] : 0);
      const double miss = slopes_[output * rows_ + row].gradient;
      total += classes_ == 0 ? miss * miss : -std::log(std::max(1 - std::abs(miss), 1e-15));
    }
    return total;
  }

  [[nodiscard]] std::vector<double> by_row() const {
    std::vector<double> result(margins_.size());
    for (std::size_t index = 0; index < result.size(); ++index) {
      result[index] = margins_[index % outputs_ * rows_ + index / outputs_];
    }
    return result;
  }

 private:
  void update_slopes(std::size_t row) {
    const double truth = truths_[row];
    if (classes_ == 0) {
      slopes_[row] = {margins_[row] - truth, 1};
    } else if (classes_ == 2) {
      const double chance = 1 / (1 + std::exp(-margins_[row]));
      slopes_[row] = {chance - truth, chance * (1 - chance)};
    } else {
      double largest = -infinity;
      double total = 0;
      for (std::size_t at = row; at < margins_.size(); at += rows_) {
        largest = std::max(largest, margins_[at]);
      }
      for (std::size_t at = row; at < margins_.size(); at += rows_) {
        total += slopes_[at].gradient = std::exp(margins_[at] - largest);
      }
      // All the classes step at once, so each takes less than a whole step (Friedman, 2001).
      const double damping = static_cast<double>(classes_) / static_cast<double>(classes_ - 1);
      for (std::size_t at = row; at < margins_.size(); at += rows_) {
        const double chance = slopes_[at].gradient / total;
        slopes_[at] = {chance, damping * chance * (1 - chance)};
      }
      slopes_[static_cast<std::size_t>(truth) * rows_ + row].gradient -= 1;
    }
  }

  std::size_t classes_;
  std::size_t outputs_;
  std::size_t rows_;
  std::vector<double> truths_;
  std::vector<double> base_;
  std::vector<double> margins_;  ///< By output and then row, as are the slopes.
  std::vector<Slope> slopes_;
};

/// Keeps a share of the first `training` of so many rows, and sets all the others aside.
Division draw(std::size_t rows, std::size_t training, double share, Random& random) {
  Division division;
  auto wanted = static_cast<std::size_t>(std::ceil(share * static_cast<double>(training)));
  for (std::uint32_t row = 0; row < rows; ++row) {
    const bool is_drawn = row < training && random() % (training - row) < wanted;
    wanted -= is_drawn ? 1 : 0;
    (is_drawn ? division.kept : division.aside).push_back(row);
  }
  return division;
}

/// The rows after the first `training` decide when to stop.
std::vector<Tree> boost_trees(const Job& job, const Rows& rows, std::size_t training,
                              Margins& margins) {
  const FitOptions& options = job.options;
  const Bins bins(job, rows, training);
  const auto least = [&](std::size_t most) {
    return options.min_leaf.value_or(std::clamp<std::size_t>(training / 10, 1, most));
  };
  GradientGrower grower(job, bins, {least(20), least(100)});
  Random random(options.seed);
  Division sample;
  std::vector<Tree> trees;
  std::size_t leaves = 0;
  std::size_t best_rounds = 0;
  double best_loss = infinity;
  margins.update_slopes();
  for (std::size_t round = 1; round <= options.rounds; ++round) {
    if (round == 1 || options.subsample < 1) {
      sample = draw(rows.size(), training, options.subsample, random);
    }
    const std::size_t leaves_before = leaves;
    for (std::size_t output = 0; output < job.outputs(); ++output) {
      job.check_cancel();
      trees.push_back(
          grower.grow(sample.kept, sample.aside, margins.slopes(output), margins.of(output)));
      trees.back().output = output;
      Job::check_leaves(leaves += (trees.back().nodes.size() + 1) / 2);
    }
    job.report(static_cast<double>(round) / static_cast<double>(options.rounds));
    margins.update_slopes();
    if (const double loss = margins.loss(training); training == rows.size() || loss < best_loss) {
      best_loss = loss;
      best_rounds = round;
    } else if (round - best_rounds >= options.early_stopping) {
      break;
    }
    // With no split in this round, the next would find none either.
    if (leaves - leaves_before == job.outputs() && options.subsample == 1) break;
  }
  trees.resize(best_rounds * job.outputs());
  return trees;
}

}  // namespace

Learned learn_boosting(const Job& job, const Rows& rows) {
  const FitOptions& options = job.options;
  auto [order, validation] =
      set_aside(job, rows, options.early_stopping > 0 ? options.validation : 0);
  if (options.early_stopping > 0 && validation.empty() && options.notice) {
    options.notice("there are too few rows to set any aside, so there is no early stopping.");
  }
  const std::size_t training = order.size();
  order.insert(order.end(), validation.begin(), validation.end());
  Margins margins(job, order, training);

  Learned learned{.ensemble = job.frame, .gains = std::vector<double>(job.data.columns.size())};
  Ensemble& ensemble = learned.ensemble;
  ensemble.trees = boost_trees(job, order, training, margins);
  ensemble.base = margins.base();
  if (job.classes() > 0) {
    ensemble.link.function =
        job.classes() == 2 ? Link::Function::logistic : Link::Function::softmax;
  }
  ensemble.origin =
      fmt::format("bbxp boosting, {}", job.classes() == 0 ? "squared error" : "logistic loss");
  for (const Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      if (!node.is_leaf()) learned.gains[node.feature] += node.value;
    }
  }
  if (validation.empty()) learned.margins = margins.by_row();
  return learned;
}

}  // namespace bbxp::learn
