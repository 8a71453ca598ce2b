#include "model/usage.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bbxp/error.hpp"

namespace bbxp {
namespace {

bool is_none(const Transform& transform) { return transform.function == Transform::Function::none; }

template <class Value>
Error contradiction(std::string_view flag, const Value& given, const Value& own) {
  return Error(fmt::format("{} is {}, and the model's own is {}", flag, given, own),
               "Leave it out.");
}

}  // namespace

std::string to_text(const Transform& transform) {
  if (transform.function == Transform::Function::linear)
    return fmt::format("linear:{},{}", transform.slope, transform.intercept);
  return std::string(transform_names.at(static_cast<std::size_t>(transform.function)));
}

Usage with_own(const Ensemble& ensemble, Usage given) {
  if (ensemble.missing && !std::isnan(*ensemble.missing)) {
    if (given.missing && given.missing != ensemble.missing)
      throw contradiction("--missing", *given.missing, *ensemble.missing);
    given.missing = ensemble.missing;
  }
  if (given.missing && std::isnan(*given.missing)) given.missing.reset();

  Transform& transform = given.transform;
  if (!is_none(ensemble.transform)) {
    if (!is_none(transform) && transform != ensemble.transform)
      throw contradiction("--transform", to_text(transform), to_text(ensemble.transform));
    transform = ensemble.transform;
  }
  if (transform.slope == 0 || !std::isfinite(transform.slope + transform.intercept))
    throw Error("a linear transform needs finite numbers, and a slope that is not zero");
  return given;
}

Usage given_usage(const Model& model) {
  Usage usage = model.usage();
  if (model.ensemble().missing) usage.missing.reset();
  if (!is_none(model.ensemble().transform)) usage.transform = {};
  return usage;
}

}  // namespace bbxp
