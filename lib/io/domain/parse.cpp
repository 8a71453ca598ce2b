#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "bbxp/domain_file.hpp"
#include "domain/lexer.hpp"
#include "model/features.hpp"
#include "model/labels.hpp"
#include "model/limits.hpp"
#include "model/validate_domain.hpp"
#include "text/files.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"
#include "text/spellings.hpp"

namespace bbxp {
namespace {

constexpr std::size_t most_bytes = std::size_t{64} << 20;
constexpr const char* plain_numbers = "Write numbers with a decimal point and no separators.";
constexpr const char* quote_marks = "Put quotes around a name or label that holds any of :,{}=#.";

class Parser {
 public:
  Parser(std::string_view text, Model model) : in_(text), model_(std::move(model)) {}

  Domain parse() try {
    in_.expect_version("domain", domain_version);
    while (in_.skip_blank_lines()) {
      read_statement();
      if (!in_.at_line_end()) in_.fail_expecting("the end of the line", "Start a new line there.");
    }
    return std::move(domain_);
  } catch (const Error& error) {
    Problem problem = error.problem();
    problem.place = fmt::format("line {}", in_.line());
    throw Error(std::move(problem));
  }

 private:
  void read_statement() {
    const std::string name = in_.text("a feature's name");
    if (!in_.take(':')) {
      if (fold_name(name) == "columns") return read_columns();
      in_.fail_expecting(
          "\":\" after " + cite(name),
          fmt::format("A line reads as \"age: integer, 0 to 120\". {}", quote_marks));
    }
    if (in_.take("one-hot") || in_.take("onehot") || in_.take("one_hot")) {
      return read_group(name);
    }
    Assumption assumption{.feature = claim(name)};
    do {
      read_clause(assumption);
      in_.take(',');
    } while (!in_.at_line_end());
    validate_assumption(assumption, model_);
    domain_.assumptions.push_back(std::move(assumption));
  }

  template <class ReadItem>
  void read_list(ReadItem read_item) {
    in_.expect('{', "Put the list in braces.");
    const std::size_t first_line = in_.line();
    const std::string unclosed = fmt::format("Close the list of line {} with }}.", first_line);
    for (std::size_t items = 0;; ++items) {
      if (!in_.skip_blank_lines()) in_.fail_expecting("\"}\"", unclosed);
      if (in_.take('}')) {
        if (items == 0) throw Error("the list is empty", "Fill it, or leave it out.");
        return;
      }
      read_item();
      if (in_.take('}')) return;
      if (!in_.take(',') && !in_.at_line_end()) {
        in_.fail_expecting(R"("," or "}")", fmt::format("{} {}", unclosed, quote_marks));
      }
    }
  }

  void read_columns() {
    if (!domain_.empty() || !domain_.columns.empty()) {
      throw Error("the columns come too late", "List them once, at the top.");
    }
    std::vector<std::string> names;
    read_list([&] { names.push_back(in_.text("a name")); });
    if (names.size() != names_.size()) {
      throw Error(fmt::format("there are {} columns for {} features", names.size(), names_.size()),
                  "Name each feature, in the model's order.");
    }
    const NameIndex given(names);
    for (std::size_t feature = 0; model_.has_names() && feature < names_.size(); ++feature) {
      const auto found = given.find(names_[feature]);
      if (found.size() != 1 || found[0] == feature) continue;
      throw Error(cite(names_[feature]) + " is in another place among the model's features",
                  "List the columns in the model's order.");
    }
    model_ = model_.with_names(names);
    domain_.columns = names_ = std::move(names);
    index_ = NameIndex(names_);
  }

  [[nodiscard]] std::size_t find_feature(const std::string& name) const {
    const auto found = index_.find(name);
    if (found.size() == 1) return found[0];
    if (found.size() > 1) {
      throw Error(fmt::format("{} matches both {} and {}", cite(name), cite(names_[found[0]]),
                              cite(names_[found[1]])),
                  "Write the exact name.");
    }
    const std::optional<std::size_t> position = position_in_name(name);
    if (!model_.has_names() && position && *position < names_.size()) return *position;
    throw Error("the model has no feature " + cite(name),
                model_.has_names() ? suggest_nearest(name, names_)
                                   : "It has no names, so write f0, f1, ... or give it some in a "
                                     "line \"columns {a, b, ...}\".");
  }

  std::size_t claim(const std::string& name) {
    const std::size_t feature = find_feature(name);
    if (const std::size_t earlier = std::exchange(line_of_feature_[feature], in_.line())) {
      throw Error(fmt::format("{} is on line {} already", cite(name), earlier),
                  "Say everything about a feature in one place.");
    }
    return feature;
  }

  void read_clause(Assumption& assumption) {
    if (in_.take("any")) return;
    if (in_.take("integer")) {
      assumption.integer = true;
    } else if (in_.take("boolean")) {
      assumption.integer = true;
      set_bound(assumption.min, 0);
      set_bound(assumption.max, 1);
    } else if (in_.take("never")) {
      if (!in_.take("missing")) in_.fail_expecting("\"missing\"", "Write \"never missing\".");
      assumption.never_missing = true;
    } else if (in_.take("at")) {
      const bool least = in_.take("least");
      if (!least && !in_.take("most")) {
        in_.fail_expecting(R"("least" or "most")", R"(Write "at least 0" or "at most 9".)");
      }
      set_bound(least ? assumption.min : assumption.max, read_number());
    } else if (in_.take("in")) {
      read_categories(assumption);
    } else {
      read_range(assumption);
    }
  }

  void read_range(Assumption& assumption) {
    constexpr const char* clauses =
        "Write any of: LO to HI, at least LO, at most HI, integer, boolean, never missing, "
        "in {a, b}, any; or one-hot {a, b}.";
    const std::string word = in_.word();
    if (word.empty()) in_.fail_expecting("an assumption", clauses);
    const std::optional<double> min = parse_number(word);
    if (!min) throw Error(cite(word) + " is not an assumption", clauses);
    if (!in_.take("to")) in_.fail_expecting("\"to\" after " + word, plain_numbers);
    set_bound(assumption.min, *min);
    set_bound(assumption.max, read_number());
  }

  double read_number() {
    const std::string word = in_.word();
    if (word.empty()) in_.fail_expecting("a number", plain_numbers);
    if (const auto number = parse_number(word)) return *number;
    throw Error(cite(word) + " is not a number", plain_numbers);
  }

  static void set_bound(std::optional<double>& bound, double value) {
    if (bound) throw Error("a bound is given twice", "Keep one. \"boolean\" sets both.");
    bound = value;
  }

  void read_categories(Assumption& assumption) {
    if (!assumption.categories.empty()) throw Error("there are two lists", "Join them.");
    const Feature& feature = model_.features()[assumption.feature];
    const LabelIndex labels(feature.labels, feature.label_type);
    read_list([&] {
      const std::string text = in_.text("a category");
      Category category;
      if (feature.labels.empty()) {
        category.code = code_in(text);
      } else if (const auto code = labels.find(text)) {
        category.code = static_cast<Code>(*code);
      } else {
        throw Error(fmt::format("{} is not a label of {}", cite(text), cite(feature.name)),
                    suggest_nearest(text, feature.labels));
      }
      if (in_.take('=')) {
        category.label = in_.text("a label");
        if (category.label.empty()) throw Error("a code's label is empty", "Give it some text.");
      }
      assumption.categories.push_back(std::move(category));
    });
  }

  static Code code_in(const std::string& text) {
    const std::optional<double> number = parse_number(text);
    if (number && *number == std::floor(*number) && *number >= 0 && *number < limits::codes) {
      return static_cast<Code>(*number);
    }
    throw Error(cite(text) + " is not a code, and the model has no labels for this feature",
                fmt::format("List whole numbers from 0 to {}, with labels if you like: "
                            "{{0 = low, 1 = high}}.",
                            limits::codes - 1));
  }

  void read_group(const std::string& name) {
    const auto same = index_.find(name);
    if ((!same.empty() && names_[same[0]] == name) || !group_names_.insert(name).second) {
      throw Error(cite(name) + " names a feature or another group already", "Rename the group.");
    }
    OneHotGroup group{.name = name};
    read_list([&] {
      const std::string member = in_.text("a feature's name");
      group.features.push_back(claim(member));
      group.labels.push_back(in_.take('=') ? in_.text("a label") : member);
    });
    in_.take(',');
    if (in_.take("else")) group.dropped_label = in_.text("the label of the dropped level");
    validate_group(group, model_);
    domain_.groups.push_back(std::move(group));
  }

  Lexer in_;
  Model model_;
  std::vector<std::string> names_ = names_of(model_.features());
  NameIndex index_{names_};
  std::vector<std::size_t> line_of_feature_ = std::vector<std::size_t>(names_.size());
  std::unordered_set<std::string> group_names_;
  Domain domain_;
};

}  // namespace

Domain parse_domain(std::string_view text, const Model& model) {
  if (text.size() > most_bytes) {
    throw Error(fmt::format("the domain passes the limit of {} MiB", most_bytes >> 20));
  }
  Domain domain = Parser(text, model).parse();
  validate_domain(domain, model);
  return domain;
}

Domain load_domain(const std::filesystem::path& file, const Model& model) {
  const std::string text = read_file(file, most_bytes);
  try {
    return parse_domain(text, model);
  } catch (const Error& error) {
    Problem problem = error.problem();
    problem.file = file.string();
    throw Error(std::move(problem));
  }
}

}  // namespace bbxp
