#include "report/explore.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "notation/csv_line.hpp"
#include "notation/json_line.hpp"
#include "notation/layout.hpp"
#include "notation/readable.hpp"
#include "notation/witness_text.hpp"
#include "notation/wording.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {
namespace {

/// Enough to tell the range's ends from each other, and from the target's.
Digits digits_of(const Target& target, const Range& range) {
  const auto* given = std::get_if<Interval>(&target);
  const Interval ends = given ? *given : Interval{};
  return {ends.lo, ends.hi, range.min.bound, range.min.value, range.max.value, range.max.bound};
}

/// With enough digits to show that it is outside the target.
std::string beside(const Target& target, double prediction) {
  const Interval ends = std::get<Interval>(target);
  return Digits{ends.lo, ends.hi, prediction}.nearest(prediction);
}

std::string answer_word(const Verdict& verdict) {
  if (!verdict.holds) return "undecided";
  return *verdict.holds ? "yes" : "no";
}

void add_assessment(json::Object& object, const Oracle& oracle, const Assessment& assessment) {
  const std::optional<Range>& range = assessment.range;
  const Verdict& verdict = assessment.verdict;
  object.add("min", range ? json::number(range->min.bound) : json::null)
      .add("max", range ? json::number(range->max.bound) : json::null)
      .add("exact", range ? json::boolean(range->exact) : json::null)
      .add("holds", json::verdict(verdict.holds))
      .add("witness",
           verdict.witness ? json::witness(oracle.model(), *verdict.witness) : json::null);
}

}  // namespace

std::string DialogueWriter::guarantee(const Position& now) const {
  const std::optional<Range>& range = now.assessment.range;
  const Verdict& verdict = now.assessment.verdict;
  std::string text;
  std::string question;
  if (range) {
    const Digits digits = digits_of(now.target(), *range);
    text = fmt::format("The {} is {}.\n", quantity(subject_),
                       within({range->min.bound, range->max.bound}, digits));
    if (!range->exact) {
      text += fmt::format("{}: this may not be tight. Rows reach {} and {}.\n",
                          why_stopped(range->stop), digits.nearest(range->min.value),
                          digits.nearest(range->max.value));
    }
    if (const auto* interval = std::get_if<Interval>(&now.target()))
      question = "Always " + within(*interval, digits, now.below_cutoff);
  }
  if (const auto* label = std::get_if<Class>(&now.target()))
    question = "Always class " + class_name(subject_.model, label->index);
  text += fmt::format("{}: {}.\n", question, answer_word(verdict));
  if (now.minimal == false)
    text += "The explanation was cut short, so its conditions may not be minimal.\n";
  if (!oracle_.covers(now.term(), subject_.row))
    text += "This row itself does not meet the conditions.\n";
  return text;
}

Entry DialogueWriter::whole(std::string_view command, const Position& now) const {
  if (format_ != Format::text) return record(command, now);
  const std::string own = now.assessment.range && std::holds_alternative<Interval>(now.target())
                              ? fmt::format("the {} is {}", quantity(subject_),
                                            Digits{}.nearest(oracle_.predict(subject_.row)))
                              : "the class is " + class_with_score(subject_, subject_.row);
  const std::string term =
      now.term().empty() ? "no conditions:\n" : conditions(subject_, oracle_, now.term());
  return paragraphs(
      fmt::format("{}: {}.\nUnder {}{}", row_name(subject_), own, term, guarantee(now)), subject_);
}

Entry DialogueWriter::change(std::string_view command, const Term& before,
                             const Position& now) const {
  if (format_ != Format::text) return record(command, now);
  std::string text;
  const auto add_those_of = [&](const Term& term, const Term& other, char sign) {
    for (const Condition& condition : term) {
      if (std::ranges::find(other, condition) != other.end()) continue;
      text += fmt::format("  {} {}\n", sign,
                          printable(Readable(oracle_, subject_.row).exact(condition)));
    }
  };
  add_those_of(before, now.term(), '-');
  add_those_of(now.term(), before, '+');
  return {.body = text + guarantee(now)};
}

Entry DialogueWriter::witness(std::string_view command, const Position& now) const {
  if (format_ != Format::text) return record(command, now);
  const std::optional<Range>& range = now.assessment.range;
  const Verdict& verdict = now.assessment.verdict;
  if (const std::optional<Row>& row = verdict.witness) {
    const bool is_class = std::holds_alternative<Class>(now.target());
    if (std::ranges::equal(*row, subject_.row, [](double first, double second) {
          return first == second || (std::isnan(first) && std::isnan(second));
        })) {
      return {.body = "This row itself meets the conditions and is outside the target.\n"};
    }
    const std::array shown{ShownWitness{"Witness", "", *row}};
    return {.body = fmt::format("A witness meets the conditions, but its {} is {}.\nIt differs "
                                "from this row here:\n\n{}",
                                is_class ? "class" : quantity(subject_),
                                is_class ? class_with_score(subject_, *row)
                                         : beside(now.target(), oracle_.predict(*row)),
                                witness_text(oracle_, shown, subject_.row))};
  }
  const std::string none = verdict.holds ? "No row that meets the conditions leaves the target."
                                         : "No row was found that leaves the target.";
  if (!range || range->min.value == range->max.value) return {.body = none + '\n'};
  const Digits digits = digits_of(now.target(), *range);
  const std::array shown{
      ShownWitness{"Lowest", digits.nearest(range->min.value), range->min.witness},
      ShownWitness{"Highest", digits.nearest(range->max.value), range->max.witness}};
  return {.body = none + " These reach furthest:\n\n" + witness_text(oracle_, shown, subject_.row)};
}

Entry DialogueWriter::drops(std::string_view command, const Position& now,
                            std::span<const Drop> drops) const {
  if (format_ != Format::text) return record(command, now, &drops);
  if (drops.empty()) return {.body = "There is no condition to drop.\n"};
  std::vector<Cells> lines{{"Without", "Holds"}};
  if (now.assessment.range) lines[0].insert(lines[0].end(), {"Lowest", "Highest"});
  for (const auto& [feature, without] : drops) {
    Cells& cells = lines.emplace_back(
        Cells{printable(oracle_.features()[feature].name), answer_word(without.verdict)});
    if (const std::optional<Range>& range = without.range) {
      const Digits digits = digits_of(now.target(), *range);
      cells.insert(cells.end(), {digits.down(range->min.bound), digits.up(range->max.bound),
                                 range->exact ? "" : "may not be tight"});
    }
  }
  return {.body = columns(lines)};
}

Entry DialogueWriter::record(std::string_view command, const Position& now,
                             const std::span<const Drop>* drops) const {
  const auto name = [&](const Drop& drop) { return oracle_.features()[drop.feature].name; };
  if (format_ == Format::csv) {
    Entry entry = csv_line(command, now.target(), now.assessment, "");
    for (const Drop& drop : drops ? *drops : std::span<const Drop>())
      entry.body += csv_line(command, now.target(), drop.without, name(drop)).body;
    return entry;
  }
  json::Object object = begin_object(subject_);
  object.add("command", quote(command));
  add_target(object, subject_.model, now.target());
  object.add("term", json::term(oracle_, now.term()));
  if (now.minimal) object.add("minimal", json::boolean(*now.minimal));
  add_assessment(object, oracle_, now.assessment);
  if (const std::optional<Range>& range = now.assessment.range) {
    object.add("min_witness", json::witness(subject_.model, range->min.witness))
        .add("max_witness", json::witness(subject_.model, range->max.witness));
  }
  if (drops) {
    object.add("drops", json::list(*drops, [&](const Drop& drop) {
                 json::Object entry;
                 add_assessment(entry.add("feature", quote(name(drop))), oracle_, drop.without);
                 return entry.text();
               }));
  }
  return end_query(object, subject_, now.assessment.stop, now.assessment.statistics);
}

Entry DialogueWriter::csv_line(std::string_view command, const Target& target,
                               const Assessment& assessment, std::string_view dropped) const {
  const std::optional<Range>& range = assessment.range;
  const Verdict& verdict = assessment.verdict;
  return CsvLine(subject_)
      .add_text("command", command)
      .add_text("without", dropped)
      .add_interval(target)
      .add_term(oracle_, verdict.term)
      .add("min", range ? shortest(range->min.bound) : "")
      .add("max", range ? shortest(range->max.bound) : "")
      .add("exact", range ? json::boolean(range->exact) : "")
      .add_verdict("holds", verdict.holds)
      .add_witness("witness", verdict.witness ? &*verdict.witness : nullptr)
      .end_query(assessment.stop, assessment.statistics);
}

}  // namespace bbxp::report
