#include "model/link.hpp"

#include <algorithm>
#include <cmath>

#include "model/arithmetic.hpp"

namespace bbxp {
namespace {

using Function = Link::Function;

std::size_t first_largest(std::span<const double> values) {
  return std::ranges::max_element(values) - values.begin();
}

void apply_softmax(Precision precision, std::vector<double>& values) {
  const double largest = std::ranges::max(values);
  double total = 0;
  for (double& value : values) {
    value = round_to(precision, std::exp(round_to(precision, value - largest)));
    total += value;
  }
  for (double& value : values) value = round_to(precision, value / round_to(precision, total));
}

/// One value for each output, also under argmax.
std::vector<double> apply_links(const Ensemble& ensemble, std::span<const double> margins) {
  std::vector<double> values(margins.begin(), margins.end());
  for (double& value : values) value = apply_link(ensemble, value);
  if (ensemble.link.function == Function::softmax) {
    apply_softmax(ensemble.arithmetic.output, values);
  }
  if (ensemble.link.function == Function::sort) std::ranges::sort(values);
  return values;
}

double apply_transform(const Transform& transform, double value) {
  switch (transform.function) {
    case Transform::Function::exp:
      return std::exp(value);
    case Transform::Function::expm1:
      return std::expm1(value);
    case Transform::Function::sigmoid:
      return 1 / (1 + std::exp(-value));
    case Transform::Function::linear:
      return transform.slope * value + transform.intercept;
    default:
      return value;
  }
}

}  // namespace

double link_argument(const Ensemble& ensemble, double margin) {
  const Precision precision = ensemble.arithmetic.output;
  return round_to(precision,
                  round_to(precision, margin / ensemble.link.divisor) * ensemble.link.slope);
}

double apply_link(const Ensemble& ensemble, double margin) {
  const auto round = [&](double number) { return round_to(ensemble.arithmetic.output, number); };
  const auto logistic = [&](double x) { return round(1 / round(1 + round(std::exp(-x)))); };
  const double x = link_argument(ensemble, margin);
  switch (ensemble.link.function) {
    case Function::logistic:
      return ensemble.link.mirrored && x < 0 ? round(1 - logistic(-x)) : logistic(x);
    case Function::exp:
      return round(std::exp(x));
    case Function::softplus:
      return round(std::log1p(round(std::exp(x))));
    case Function::signed_square:
      return round(x * std::abs(x));
    case Function::step:
      return x > 0 ? 1 : 0;
    default:
      return x;
  }
}

bool couples_outputs(const Link& link) {
  return link.function == Function::softmax || link.function == Function::argmax ||
         link.function == Function::sort;
}

double prediction_of_margin(const Model& model, double margin) {
  return apply_transform(model.usage().transform, apply_link(model.ensemble(), margin));
}

std::vector<double> predictions_of_margins(const Model& model, std::span<const double> margins) {
  std::vector<double> values = apply_links(model.ensemble(), margins);
  if (model.ensemble().link.function == Function::argmax) {
    return {static_cast<double>(first_largest(values))};
  }
  for (double& value : values) value = apply_transform(model.usage().transform, value);
  return values;
}

std::size_t class_of_margins(const Model& model, std::span<const double> margins) {
  const Classes& classes = model.ensemble().classes;
  if (margins.size() == 1) return margins[0] > classes.threshold ? 1 : 0;
  if (classes.by_margin) return first_largest(margins);
  return first_largest(apply_links(model.ensemble(), margins));
}

}  // namespace bbxp
