#include "notation/json_line.hpp"

#include <variant>

#include "model/usage.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {

using json::Object;

Object begin_object(const Subject& subject) {
  Object object;
  if (subject.index) object.add("row", std::to_string(*subject.index));
  if (subject.id) object.add("id", quote(*subject.id));
  return object;
}

Entry end_object(Object& object, const Subject& subject) {
  const Usage& usage = subject.model.usage();
  if (usage.offset) object.add("offset", json::number(*usage.offset));
  if (!usage.transform.is_none()) {
    object.add("transform", quote(to_text(usage.transform)));
  }
  if (usage.missing) object.add("missing", json::number(*usage.missing));
  if (!subject.domain.empty()) object.add("domain", quote(subject.domain));
  return {.body = object.text() + '\n'};
}

Entry end_query(Object& object, const Subject& subject, Stop stop, const Statistics& statistics) {
  object.add("stop", quote(name_of(stop)))
      .add("seconds", json::number(statistics.seconds))
      .add("calls", std::to_string(statistics.calls))
      .add("nodes", std::to_string(statistics.nodes));
  if (subject.output) object.add("output", std::to_string(*subject.output));
  if (subject.margin) object.add("margin", json::boolean(true));
  return end_object(object, subject);
}

void add_target(Object& object, const Model& model, const Target& target) {
  if (const auto* interval = std::get_if<Interval>(&target)) {
    object.add("interval", json::interval(*interval));
    return;
  }
  const Classes& classes = model.ensemble().classes;
  object.add("interval", json::null)
      .add("class", json::label(classes.labels[std::get<Class>(target).index], classes.label_type));
}

std::string feature_list(const Oracle& oracle, std::span<const std::size_t> features) {
  return json::list(features,
                    [&](std::size_t feature) { return quote(oracle.features()[feature].name); });
}

}  // namespace bbxp::report
