#include "queries/outputs.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bbxp/error.hpp"
#include "model/arithmetic.hpp"
#include "model/floats.hpp"
#include "model/link.hpp"
#include "queries/compiled.hpp"

namespace bbxp {
namespace {

/// The sums at which a monotone function lies in the interval.
template <class Function>
Interval invert(Function function, const Interval& interval) {
  const bool rising = function(-infinity) <= function(infinity);
  const auto first = least_double([&](double sum) {
    return rising ? function(sum) >= interval.lo : function(sum) <= interval.hi;
  });
  const auto beyond = least_double([&](double sum) {
    return rising ? function(sum) > interval.hi : function(sum) < interval.lo;
  });
  return {first.value_or(infinity), beyond ? std::nextafter(*beyond, -infinity) : infinity};
}

}  // namespace

std::size_t chosen_output(const Oracle& oracle) {
  const Model& model = oracle.model();
  const OracleOptions& options = oracle.options();
  const char* const for_classes =
      model.is_classifier() ? " Or ask about the class, with `explain` or `check --class`." : "";
  if (couples_outputs(model.ensemble().link) && !options.margin) {
    throw Error(
        "each prediction of this model depends on all its outputs, so it takes no interval or "
        "range",
        fmt::format("Ask about one output's margin, with --output K --margin.{}", for_classes));
  }
  if (model.outputs() > 1 && !options.output) {
    throw Error(
        fmt::format("the model has {} outputs", model.outputs()),
        fmt::format("Choose one with --output, from 0 to {}.{}", model.outputs() - 1, for_classes));
  }
  return options.output.value_or(0);
}

double prediction_of_sum(const Oracle& oracle, std::size_t output, double sum) {
  const double margin = margin_of_sum(oracle.model(), output, sum);
  return oracle.options().margin ? margin : prediction_of_margin(oracle.model(), margin);
}

Interval sums_within(const Oracle& oracle, const Interval& interval) {
  const std::size_t output = chosen_output(oracle);
  return invert([&](double sum) { return prediction_of_sum(oracle, output, sum); }, interval);
}

Interval sums_of_class(const Oracle& oracle, Class label) {
  const auto class_of_sum = [&](double sum) {
    const double margin = margin_of_sum(oracle.model(), 0, sum);
    return static_cast<double>(class_of_margins(oracle.model(), {&margin, 1}));
  };
  return invert(class_of_sum, Interval::around(static_cast<double>(label.index), 0));
}

double sum_at(const Oracle& oracle, std::size_t output, const Point& point) {
  const Forest& forest = oracle.compiled().theory.forest();
  const Precision precision = oracle.model().ensemble().arithmetic.sum;
  double sum = start_of_sum(oracle.model(), output);
  for (const Forest::Tree& tree : forest.trees) {
    if (tree.output == output) sum = add(precision, sum, forest.value(tree, point));
  }
  return sum;
}

Interval sum_bounds(const Oracle& oracle, std::size_t output, const Box& box) {
  const Forest& forest = oracle.compiled().theory.forest();
  const Precision precision = oracle.model().ensemble().arithmetic.sum;
  const ForestInBox reached(forest, box);
  Interval sum = Interval::around(start_of_sum(oracle.model(), output), 0);
  for (const Forest::Tree& tree : forest.trees) {
    if (tree.output != output) continue;
    const Interval leaves = reached.extremes(tree);
    sum = {add(precision, sum.lo, leaves.lo), add(precision, sum.hi, leaves.hi)};
  }
  return sum;
}

void validate_target(const Oracle& oracle, const Target& target) {
  if (const auto* interval = std::get_if<Interval>(&target)) {
    chosen_output(oracle);
    if (interval->lo <= interval->hi) return;
    throw Error(fmt::format("the interval [{}, {}] is empty", interval->lo, interval->hi),
                "Give the lower end first.");
  }
  const Model& model = oracle.model();
  if (!model.is_classifier()) throw Error("the model is no classifier", "Give an interval.");
  const std::size_t classes = model.ensemble().classes.labels.size();
  if (const std::size_t index = std::get<Class>(target).index; index >= classes) {
    throw Error(fmt::format("there is no class {}: the model has {}", index, classes));
  }
  if (model.outputs() > 1 && oracle.options().output) {
    throw Error("a class depends on all the outputs", "Leave out --output, or give an interval.");
  }
}

}  // namespace bbxp
