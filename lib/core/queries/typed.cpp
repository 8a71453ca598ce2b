#include "queries/typed.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bbxp/error.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

std::optional<double> meaning_of(std::string_view label) {
  const std::string word = fold_name(label);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return parse_number(label);
}

std::optional<Condition> as_condition(const Oracle& oracle, std::string_view text) {
  try {
    return oracle.parse(text);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::optional<std::size_t> find_class(const Classes& classes, std::string_view text) {
  const std::vector<std::string>& labels = classes.labels;
  auto found = std::ranges::find(labels, text);
  if (found == labels.end() && classes.label_type != LabelType::text) {
    if (const auto meaning = meaning_of(text))
      found = std::ranges::find(labels, meaning, meaning_of);
  }
  if (found == labels.end()) return {};
  return found - labels.begin();
}

Class class_called(const Model& model, const std::string& label) {
  if (!model.is_classifier()) {
    throw Error("`class` needs a classifier, and this model is none",
                "Use `interval`, `at_least` or `at_most`.");
  }
  const Classes& classes = model.ensemble().classes;
  if (const std::optional<std::size_t> index = find_class(classes, label)) return {*index};
  constexpr std::size_t most_listed = 12;
  throw Error("the model has no class " + cite(label),
              classes.labels.size() > most_listed
                  ? suggest_nearest(label, classes.labels)
                  : fmt::format("Its classes are {}.", fmt::join(classes.labels, ", ")));
}

void add_conditions(const Oracle& oracle, std::string_view text, Term& term) {
  constexpr std::string_view joint = " and ";
  for (std::size_t end = text.find(joint); end != std::string_view::npos;) {
    const std::optional<Condition> first = as_condition(oracle, text.substr(0, end));
    if (first && !as_condition(oracle, text)) {
      term.push_back(*first);
      text.remove_prefix(end + joint.size());
      end = text.find(joint);
    } else {
      end = text.find(joint, end + 1);
    }
  }
  try {
    term.push_back(oracle.parse(text));
  } catch (const Error& error) {
    Problem problem = error.problem();
    if (!oracle.model().has_names() && problem.cause.starts_with("the model has no feature")) {
      problem.remedy = "It has no names: write f0, f1, ... or take a table's with `names=FILE`.";
    }
    throw Error(problem);
  }
}

Term Oracle::parse_term(std::string_view text) const {
  Term term;
  add_conditions(*this, text, term);
  return term;
}

}  // namespace bbxp
