#include "domain/write.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <vector>

#include "bbxp/domain_file.hpp"
#include "domain/lexer.hpp"
#include "model/validate_domain.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"

namespace bbxp {
namespace {

constexpr const char* guide =
    R"(# What to assume of the inputs. Results hold only for rows that obey it, so loosen or delete
# whatever may not be true of new rows. A line can say:
#   LO to HI, at least LO, at most HI, integer, boolean, never missing, in {a, b}, in {0 = label}
#   one-hot {feature = label, ...} else the label of all zeros
)";

/// Items in braces, on several lines if they are many.
std::string list(const std::vector<std::string>& items) {
  constexpr std::size_t width = 70;
  std::string text = "{";
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    if (&item != &items.front()) {
      const bool full = text.size() - line_start + item.size() > width;
      if (full) line_start = text.size();
      text += full ? ",\n    " : ", ";
    }
    text += item;
  }
  return text + "}";
}

std::string categories_text(const Assumption& assumption, const Feature& feature) {
  std::vector<std::string> items;
  for (const auto& [code, label] : assumption.categories) {
    items.push_back(feature.labels.empty() ? std::to_string(code)
                                           : spell_in_domain(feature.labels[code]));
    if (!label.empty()) items.back() += " = " + spell_in_domain(label);
  }
  return "in " + list(items);
}

std::string assumption_line(const Assumption& assumption, const Feature& feature) {
  const auto& min = assumption.min;
  const auto& max = assumption.max;
  std::vector<std::string> clauses;
  if (assumption.integer && min == 0 && max == 1) {
    clauses.emplace_back("boolean");
  } else {
    if (assumption.integer) clauses.emplace_back("integer");
    if (min && max) clauses.push_back(shortest(*min) + " to " + shortest(*max));
    if (min && !max) clauses.push_back("at least " + shortest(*min));
    if (!min && max) clauses.push_back("at most " + shortest(*max));
  }
  if (!assumption.categories.empty()) clauses.push_back(categories_text(assumption, feature));
  if (assumption.never_missing) clauses.emplace_back("never missing");
  if (clauses.empty()) clauses.emplace_back("any");
  return fmt::format("{}: {}\n", spell_in_domain(feature.name), fmt::join(clauses, ", "));
}

std::string group_line(const OneHotGroup& group, const Model& model) {
  std::vector<std::string> items;
  for (std::size_t member = 0; member < group.features.size(); ++member) {
    items.push_back(spell_in_domain(model.features()[group.features[member]].name) + " = " +
                    spell_in_domain(group.labels[member]));
  }
  return fmt::format("{}: one-hot {}{}\n", spell_in_domain(group.name), list(items),
                     group.dropped_label ? " else " + spell_in_domain(*group.dropped_label) : "");
}

}  // namespace

std::string assumption_lines(const Domain& domain, const Model& model) {
  std::string text;
  for (const Assumption& assumption : domain.assumptions) {
    text += assumption_line(assumption, model.features()[assumption.feature]);
  }
  if (!domain.assumptions.empty() && !domain.groups.empty()) text += '\n';
  for (const OneHotGroup& group : domain.groups) text += group_line(group, model);
  return text;
}

std::string to_text(const Domain& domain, const Model& model, const Model& named) {
  validate_domain(domain, named);
  std::string text = fmt::format("bbxp domain {}\n{}\n", domain_version, guide);
  if (!std::ranges::equal(model.features(), named.features(), {}, &Feature::name, &Feature::name)) {
    std::vector<std::string> names;
    for (const Feature& feature : named.features()) names.push_back(spell_in_domain(feature.name));
    text +=
        fmt::format("# Names for the model's features, in its order.\ncolumns {}\n\n", list(names));
  }
  return text + assumption_lines(domain, named);
}

std::string to_text(const Domain& domain, const Model& model) {
  return to_text(domain, model, model);
}

void save_domain(const Domain& domain, const Model& model, const Model& named,
                 const std::filesystem::path& file) {
  const std::string text = to_text(domain, model, named);
  replace_file(file, [&](std::ostream& stream) { stream << text; });
}

void save_domain(const Domain& domain, const Model& model, const std::filesystem::path& file) {
  save_domain(domain, model, model, file);
}

}  // namespace bbxp
