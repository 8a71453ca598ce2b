#pragma once

// The targets of some rows, summed so that a row joins or leaves in constant time. What a split
// gains in impurity, times its rows, is the merit of its two sides less that of the whole.

#include <boost/container/small_vector.hpp>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/learner.hpp"

namespace bbxp::learn {

/// For squared error.
class TargetSum {
 public:
  explicit TargetSum(const Job& job) : target_(&job.data.target.values) {}

  /// Sums are taken from the mean of a node's rows, so that a large offset costs no precision.
  [[nodiscard]] TargetSum of_node(std::span<const std::uint32_t> node) const {
    TargetSum sum = none();
    sum.centre_ = mean_of(*target_, node);
    for (const auto row : node) sum.add(row, 1);
    return sum;
  }
  [[nodiscard]] TargetSum none() const {
    TargetSum sum = *this;
    sum.add(*this, -1);
    return sum;
  }

  void add(std::uint32_t row, int sign) {
    sum_ += sign * ((*target_)[row] - centre_);
    rows_ += sign;
  }
  void add(const TargetSum& other, int sign) {
    sum_ += sign * other.sum_;
    rows_ += sign * other.rows_;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] double merit() const { return sum_ * sum_ / rows_; }
  /// The impurity of a node, times its rows.
  [[nodiscard]] double risk(std::span<const std::uint32_t> node) const {
    double squares = 0;
    for (const auto row : node)
      squares += ((*target_)[row] - centre_) * ((*target_)[row] - centre_);
    return squares;
  }
  [[nodiscard]] double value(std::size_t /*output*/) const { return centre_; }

  /// The orders in which to try categories, and the place of these rows in one of them.
  [[nodiscard]] static std::vector<std::size_t> orders() { return {0}; }
  [[nodiscard]] double place(std::size_t /*order*/) const { return sum_ / rows_; }

 private:
  const std::vector<double>* target_;
  double centre_ = 0;
  double sum_ = 0;
  std::int32_t rows_ = 0;
};

/// The term that a class of `count` rows has in a merit, for each count up to `rows`.
inline std::vector<double> class_terms(std::size_t rows, bool entropy) {
  std::vector<double> terms(rows + 1);
  for (std::size_t index = 1; index <= rows; ++index) {
    const auto count = static_cast<double>(index);
    terms[index] = count * (entropy ? std::log2(count) : count);
  }
  return terms;
}

/// For Gini and entropy. Its members mean what those of TargetSum do.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector never allocates.
class ClassCounts {
 public:
  ClassCounts(const Job& job, const std::vector<double>& terms, bool entropy)
      : target_(job.data.target.values.data()),
        terms_(terms.data()),
        entropy_(entropy),
        counts_(job.classes()) {}

  [[nodiscard]] ClassCounts of_node(std::span<const std::uint32_t> node) const {
    ClassCounts counts = none();
    for (const auto row : node) counts.add(row, 1);
    return counts;
  }
  [[nodiscard]] ClassCounts none() const {
    ClassCounts counts = *this;
    counts.add(*this, -1);
    return counts;
  }

  void add(std::uint32_t row, int sign) {
    std::int32_t& count = counts_[static_cast<std::int32_t>(target_[row])];
    sum_ += terms_[count + sign] - terms_[count];
    count += sign;
    rows_ += sign;
  }
  void add(const ClassCounts& other, int sign) {
    sum_ = 0;
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      sum_ += terms_[counts_[index] += sign * other.counts_[index]];
    }
    rows_ += sign * other.rows_;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] double merit() const { return entropy_ ? sum_ - terms_[rows_] : sum_ / rows_; }
  [[nodiscard]] double risk(std::span<const std::uint32_t> /*node*/) const {
    double total = 0;
    for (const double count : counts_) {
      if (count > 0) total += count * (entropy_ ? std::log2(rows_ / count) : 1 - count / rows_);
    }
    return total;
  }
  /// With two classes, the one output is the share of the second.
  [[nodiscard]] double value(std::size_t output) const {
    return place(counts_.size() == 2 ? 1 : output);
  }

  [[nodiscard]] std::vector<std::size_t> orders() const {
    std::vector<std::size_t> present;
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      if (counts_[index] > 0) present.push_back(index);
    }
    if (present.size() == 2) present.pop_back();  // Each is the other's reverse.
    return present;
  }
  [[nodiscard]] double place(std::size_t order) const {
    return static_cast<double>(counts_[order]) / rows_;
  }

 private:
  const double* target_;
  const double* terms_;
  bool entropy_;
  boost::container::small_vector<std::int32_t, 12> counts_;
  double sum_ = 0;
  std::int32_t rows_ = 0;
};

}  // namespace bbxp::learn
