// Writes bbxp's own format, leaving out whatever has its default.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "bbxp/error.hpp"
#include "bbxp/model_file.hpp"
#include "model/limits.hpp"
#include "model/usage.hpp"
#include "readers/native.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

namespace native = readers::native;

std::string number(double value) {
  return std::isinf(value) ? quote(shortest(value)) : shortest(value);
}

template <class Items, class Write>
std::string list(const Items& items, Write write) {
  std::vector<std::string> texts;
  std::ranges::transform(items, std::back_inserter(texts), write);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

/// The members of an object.
class Members {
 public:
  void add(std::string_view key, std::string_view value) {
    members_.push_back(fmt::format("\"{}\": {}", key, value));
  }
  void add_flag(std::string_view key, bool value) {
    if (value) add(key, "true");
  }
  void add_number(std::string_view key, double value, double usual) {
    if (value != usual) add(key, number(value));
  }
  template <class Choice>
  void add_choice(std::string_view key, std::span<const std::string_view> words, Choice value,
                  Choice usual) {
    if (value != usual) add(key, quote(words[static_cast<std::size_t>(value)]));
  }
  void add_labels(const std::vector<std::string>& labels, LabelType type) {
    add("labels", list(labels, quote));
    add_choice("label_type", native::label_types, type, LabelType::text);
  }
  void add_object(std::string_view key, const Members& object) {
    if (!object.members_.empty()) add(key, object.in_braces());
  }

  [[nodiscard]] std::string joined(std::string_view separator) const {
    return fmt::format("{}", fmt::join(members_, separator));
  }
  [[nodiscard]] std::string in_braces() const { return '{' + joined(", ") + '}'; }

 private:
  std::vector<std::string> members_;
};

Members members_of(const Feature& feature, bool named) {
  Members members;
  if (named) members.add("name", quote(feature.name));
  if (feature.labels.empty()) {
    members.add_choice("kind", native::kinds, feature.kind, Feature::Kind::numerical);
  } else {
    members.add_labels(feature.labels, feature.label_type);
    members.add_choice("unseen", native::unseen_rules, feature.unseen, Feature::Unseen::error);
  }
  members.add_flag("never_missing", feature.never_missing);
  members.add_choice("cells", native::cell_rules, feature.cells, Feature::Cells::plain);
  return members;
}

Members members_of(const Arithmetic& arithmetic) {
  Members members;
  members.add_choice("input", native::precisions, arithmetic.input, Precision::f64);
  members.add_number("zero_band", arithmetic.zero_band, 0);
  members.add_flag("floor_codes", arithmetic.floor_codes);
  members.add_choice("sum", native::precisions, arithmetic.sum, Precision::f64);
  members.add_flag("base_last", arithmetic.base_last);
  members.add_number("scale", arithmetic.scale, 1);
  members.add_flag("offset_replaces_base", arithmetic.offset_replaces_base);
  members.add_choice("output", native::precisions, arithmetic.output, Precision::f64);
  if (!arithmetic.takes_offset) members.add("takes_offset", "false");
  return members;
}

Members members_of(const Link& link) {
  Members members;
  members.add_choice("function", native::links, link.function, Link::Function::identity);
  members.add_number("divisor", link.divisor, 1);
  members.add_number("slope", link.slope, 1);
  members.add_flag("mirrored", link.mirrored);
  return members;
}

Members members_of(const Transform& transform) {
  Members members;
  members.add_choice("function", transform_names, transform.function, Transform::Function::none);
  if (transform.function != Transform::Function::linear) return members;
  members.add("slope", number(transform.slope));
  members.add("intercept", number(transform.intercept));
  return members;
}

Members members_of(const Classes& classes) {
  Members members;
  if (classes.labels.empty()) return members;
  members.add_labels(classes.labels, classes.label_type);
  members.add_number("threshold", classes.threshold, 0);
  members.add_flag("by_margin", classes.by_margin);
  return members;
}

Members members_of(const Model& model, const Node& split) {
  const Feature& feature = model.features()[split.feature];
  Members members;
  members.add("if", model.has_names() ? quote(feature.name) : fmt::to_string(split.feature));
  if (feature.kind == Feature::Kind::categorical) {
    members.add("in", list(split.categories, [&](Code code) {
                  return feature.labels.empty() ? fmt::to_string(code)
                                                : quote(feature.labels[code]);
                }));
  } else {
    members.add(model.ensemble().arithmetic.test == Arithmetic::Test::less ? "<" : "<=",
                number(split.threshold));
  }
  if (split.missing_goes_left) members.add("missing", quote("then"));
  members.add_flag("zero_is_missing", split.zero_is_missing);
  return members;
}

/// No file is written that could not be read back.
void check_size(const std::string& text) {
  if (text.size() <= limits::file_bytes) return;
  throw Error(
      fmt::format("the model's file would pass the limit of {} MiB", limits::file_bytes >> 20),
      "Use fewer or smaller trees, or shorter names and labels.");
}

void append_tree(const Model& model, const Tree& tree, std::string& text) {
  // Indentation stops growing, or a deep tree's size would be quadratic.
  constexpr std::size_t widest_indent = 24;
  struct Visit {
    std::uint32_t node = 0;
    int branches_written = 0;
  };
  for (std::vector<Visit> path(1); !path.empty();) {
    check_size(text);
    const Node& node = tree.nodes[path.back().node];
    const int written = path.back().branches_written++;
    if (node.is_leaf() || written == 2) {
      text += node.is_leaf() ? number(node.value) : "}";
      path.pop_back();
      continue;
    }
    if (written == 0) text += '{' + members_of(model, node).joined(", ");
    text += ",\n";
    text.append(std::min(4 + path.size(), widest_indent), ' ');
    text += written == 0 ? "\"then\": " : "\"else\": ";
    path.push_back({written == 0 ? node.left : node.right});
  }
}

/// Appends a list with each item on lines of its own.
template <class Items, class Append>
void append_tall_list(const Items& items, std::string& text, Append append) {
  text += '[';
  for (const auto& item : items) {
    text += &item == items.data() ? "\n    " : ",\n    ";
    append(item);
  }
  text += "\n  ]";
}

}  // namespace

std::string to_json(const Model& model) {
  const Ensemble& ensemble = model.ensemble();
  Members root;
  // The oldest version that holds the model, so that older releases read what they can.
  const auto is_plain = [](const Feature& one) { return one.cells == Feature::Cells::plain; };
  const bool fits_first =
      ensemble.arithmetic.takes_offset && std::ranges::all_of(ensemble.features, is_plain);
  root.add("bbxp_model", fmt::to_string(fits_first ? 1 : native::version));
  if (!ensemble.origin.empty()) root.add("origin", quote(ensemble.origin));
  std::string features;
  append_tall_list(ensemble.features, features, [&](const Feature& feature) {
    features += members_of(feature, model.has_names()).in_braces();
  });
  root.add("features", features);
  root.add("base", model.outputs() == 1 ? number(ensemble.base[0]) : list(ensemble.base, number));
  root.add_object("arithmetic", members_of(ensemble.arithmetic));
  root.add_object("link", members_of(ensemble.link));
  root.add_object("classes", members_of(ensemble.classes));
  if (const std::optional<double>& missing = model.usage().missing)
    root.add("missing", number(*missing));
  root.add_object("transform", members_of(model.usage().transform));
  // The trees can fill hundreds of megabytes, so they are written in place.
  std::string text = "{\n  " + root.joined(",\n  ") + ",\n  \"trees\": ";
  append_tall_list(ensemble.trees, text, [&](const Tree& tree) {
    if (model.outputs() > 1) text += fmt::format(R"({{"output": {}, "tree": )", tree.output);
    append_tree(model, tree, text);
    if (model.outputs() > 1) text += '}';
  });
  text += "\n}\n";
  check_size(text);
  return text;
}

}  // namespace bbxp
