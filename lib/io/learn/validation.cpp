// What fit() refuses.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "learn/learner.hpp"
#include "model/limits.hpp"

namespace bbxp::learn {
namespace {

void check_column(const DataColumn& column, const std::string& title, std::size_t rows,
                  double largest) {
  if (column.values.size() != rows) {
    throw Error(
        fmt::format("{} has {} values, and the target has {}", title, column.values.size(), rows));
  }
  const Feature& feature = column.feature;
  const auto codes =
      static_cast<double>(feature.kind == Feature::Kind::boolean ? 2 : feature.labels.size());
  for (std::size_t row = 0; row < rows; ++row) {
    const double value = column.values[row];
    const auto fail = [&](std::string cause) {
      throw Error({.place = fmt::format("{}, row {}", title, row), .cause = std::move(cause)});
    };
    if (std::isnan(value)) {
      if (feature.never_missing) fail("the value is missing, and is said never to be");
    } else if (feature.kind == Feature::Kind::numerical) {
      if (std::abs(value) > largest) fail(fmt::format("{} passes the limit of {}", value, largest));
    } else if (value < 0 || value >= codes || value != std::floor(value)) {
      fail(fmt::format(
          "{} is not {}", value,
          feature.kind == Feature::Kind::boolean ? "0 or 1" : "the position of a label"));
    }
  }
}

void check_data(const Dataset& data) {
  const std::size_t rows = data.target.values.size();
  if (data.columns.empty()) throw Error("there is no column to learn from, besides the target");
  if (rows > limits::fit_rows) {
    throw Error(fmt::format("{} rows pass the limit of {}", rows, limits::fit_rows));
  }
  if (const std::size_t count = data.target.feature.labels.size(); count > limits::fit_classes) {
    throw Error(
        fmt::format("the target has {} classes, and the limit is {}", count, limits::fit_classes),
        "Check that it is the right column, and that it is not one for `task=regression`.");
  }
  check_column(data.target, "the target", rows, limits::fit_target);
  for (std::size_t index = 0; index < data.columns.size(); ++index) {
    check_column(data.columns[index], title_of(data, index), rows, HUGE_VAL);
    if (data.missing && std::ranges::count(data.columns[index].values, *data.missing) > 0) {
      if (data.columns[index].feature.kind == Feature::Kind::boolean) {
        throw Error(fmt::format("{} is Boolean, so {} is one of its values and cannot mean missing",
                                title_of(data, index), *data.missing),
                    "Leave the missing cells empty instead.");
      }
      throw Error(fmt::format("{} holds {}, which is to mean missing", title_of(data, index),
                              *data.missing),
                  "Put NaN in its place.");
    }
  }
}

void require(bool holds, const char* flag, std::string_view what) {
  if (!holds) throw Error(fmt::format("{} must be {}", flag, what));
}

void check_tree_options(const FitOptions& options, bool has_classes) {
  using Criterion = FitOptions::Criterion;
  if (options.criterion != Criterion::automatic) {
    require(has_classes == (options.criterion != Criterion::squared_error), "`criterion`",
            has_classes ? "gini or entropy for classes" : "squared-error for a regression");
  }
  require(options.alpha >= 0, "`alpha`", "at least 0");
  require(options.folds != 1, "`folds`", "at least 2");
  if (options.surrogates > 0 && !options.max_depth) {
    throw Error("surrogate splits multiply the size of a tree at each level",
                "Add `max_depth`, such as `max_depth=4`.");
  }
}

void check_boosting_options(const FitOptions& options) {
  const auto is_share = [](double number) { return number > 0 && number <= 1; };
  require(options.rounds >= 1 && options.rounds <= limits::trees, "`rounds`",
          fmt::format("from 1 to {}", limits::trees));
  require(is_share(options.learning_rate), "`learning_rate`", "above 0, and at most 1");
  require(options.max_leaves >= 2 && options.max_leaves <= limits::boosted_leaves, "`max_leaves`",
          fmt::format("from 2 to {}", limits::boosted_leaves));
  require(is_share(options.subsample), "`subsample`", "above 0, and at most 1");
  require(options.validation > 0 && options.validation < 1, "`validation`", "between 0 and 1");
}

}  // namespace

void check_request(const Dataset& data, const FitOptions& options) {
  require(options.max_depth.value_or(1) >= 1 && options.max_depth <= limits::depth, "`max_depth`",
          fmt::format("from 1 to {}", limits::depth));
  require(options.min_split >= 2, "`min_split`", "at least 2");
  require(options.min_leaf != 0U && options.min_leaf <= limits::fit_rows, "`min_leaf`",
          fmt::format("from 1 to {}", limits::fit_rows));
  require(options.min_improvement >= 0, "`min_improvement`", "at least 0");
  require(options.holdout >= 0 && options.holdout < 1, "`holdout`", "at least 0, and below 1");
  if (options.learner == FitOptions::Learner::tree) {
    check_tree_options(options, data.target.feature.kind != Feature::Kind::numerical);
  } else {
    check_boosting_options(options);
  }
  check_data(data);
}

}  // namespace bbxp::learn
