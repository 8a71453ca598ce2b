#include "notation/subject.hpp"

#include <fmt/format.h>

#include <array>

namespace bbxp::report {

std::string_view name_of(Stop stop) {
  constexpr std::array names{"done", "time", "work", "interrupt"};
  return names.at(static_cast<std::size_t>(stop));
}

std::string name_of(const Transform& transform) {
  if (transform.function == Transform::Function::linear) {
    return fmt::format("linear:{},{}", transform.slope, transform.intercept);
  }
  constexpr std::array names{"none", "exp", "expm1", "sigmoid"};
  return names.at(static_cast<std::size_t>(transform.function));
}

const std::string& predicted_label(const Model& model, RowView row) {
  return model.ensemble().classes.labels[model.predict(row).class_index.value()];
}

}  // namespace bbxp::report
