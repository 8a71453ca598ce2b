// What the forms of a record share, and the record as text and CSV.

#include "report/sign_off.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "difference/compiled.hpp"
#include "notation/csv_line.hpp"
#include "notation/layout.hpp"
#include "notation/wording.hpp"
#include "report/difference.hpp"
#include "report/verdict.hpp"
#include "text/quoting.hpp"
#include "text/version.hpp"

namespace bbxp::report {
namespace {

/// What the prediction does, before the number that breaks a rule.
std::string_view verb_for(const Rule& rule) {
  if (!rule.comparison) return "reaches";
  const Comparison comparison = rule.comparison();
  const bool ratio = comparison.compiled().pairing.ratio;
  switch (comparison.kind()) {
    case Comparison::Kind::effect:
      return ratio ? "changes by a factor of" : "changes by";
    case Comparison::Kind::minus:
      return ratio ? "differs by a factor of" : "differs by";
    default:
      return ratio ? "gives a product of" : "gives a sum of";
  }
}

Entry rule_as_text(const Ruling& ruling) {
  constexpr std::size_t widest_name = 60;
  constexpr std::size_t result_width = 12;
  std::size_t width = 4;
  for (const Rule& rule : ruling.record.rules.rules)
    width = std::max(width, std::min(display_width(printable(rule.name)), widest_name));
  std::string line = padded(std::string(ruling.word()), result_width);
  const std::string name = printable(ruling.rule.name);
  const std::string remark = ruling.remark();
  line += remark.empty() ? name : padded(name, width) + "   " + remark;
  return {.body = line + '\n', .heading = padded("Result", result_width) + "Rule\n"};
}

Entry rule_as_csv(const Ruling& ruling) {
  const auto cell = [&](const Row* row) {
    return row && !row->empty() ? json::witness(ruling.oracle.model(), *row) : "";
  };
  const auto hash = [](const Fingerprint* file) { return file ? file->sha256 : ""; };
  const SignOff& record = ruling.record;
  const Rule& rule = ruling.rule;
  // Only what every rule assumes can be a column.
  const Subject shared{.model = rule.oracle.model(), .domain = ruling.subject.domain};
  return CsvLine(shared)
      .add_text("rule", rule.name)
      .add("line", rule.line)
      .add_verdict("holds", ruling.holds)
      .add_text("remark", ruling.remark())
      .add_text("witness", cell(ruling.witness))
      .add_text("other", cell(ruling.breach ? &ruling.breach->other : nullptr))
      .add("stop", name_of(ruling.stop))
      .add("seconds", ruling.seconds)
      .add("model_sha256", record.model.sha256)
      .add("second_sha256", hash(rule.second ? &rule.second->file : nullptr))
      .add("domain_sha256", hash(record.domain ? &*record.domain : nullptr))
      .add("names_sha256", hash(record.names ? &*record.names : nullptr))
      .add("rules_sha256", record.rules.file.sha256)
      .add("version", version())
      .end();
}

}  // namespace

Ruling::Ruling(const SignOff& whole, std::size_t index)
    : record(whole),
      rule(record.rules.rules.at(index)),
      verdict(record.verdicts.at(index)),
      oracle(rule.second ? rule.comparison().oracle() : rule.oracle),
      subject{.model = rule.oracle.model(),
              .output = rule.oracle.options().output,
              .margin = rule.oracle.options().margin},
      holds(bbxp::holds(verdict)) {
  if (record.domain) subject.domain = record.domain->name;
  std::visit(
      [&](const auto& either) {
        stop = either.stop;
        seconds = either.statistics.seconds;
      },
      verdict);
  if (holds != false) return;
  if (rule.comparison) breach = &std::get<DifferenceVerdict>(verdict).breach.value();
  witness = breach ? &breach->witness : &std::get<Verdict>(verdict).witness.value();
}

std::string_view Ruling::word() const { return !holds ? "undecided" : *holds ? "holds" : "fails"; }

std::string Ruling::remark() const {
  if (!holds)
    return stop == Stop::interrupt ? "interrupted" : fmt::format("{} limit", name_of(stop));
  if (*holds) return {};
  const auto* interval = std::get_if<Interval>(&rule.target);
  if (!interval) return "gives class " + class_with_score(subject, *witness);
  const double value = breach ? breach->value : rule.oracle.predict(*witness);
  return fmt::format("{} {}", verb_for(rule),
                     Digits{interval->lo, value, interval->hi}.nearest(value));
}

std::string Ruling::in_full(Format format) const {
  if (!rule.comparison)
    return report::verdict(format, subject, oracle, std::get<Verdict>(verdict)).body;
  Compared compared{subject, rule.comparison(), record.model.name};
  if (rule.second) compared.second_file = rule.second->file.name;
  return difference_verdict(format, compared, std::get<DifferenceVerdict>(verdict)).body;
}

std::size_t count_rules(const SignOff& record, std::optional<bool> outcome) {
  return std::ranges::count_if(record.verdicts,
                               [&](const RuleVerdict& one) { return holds(one) == outcome; });
}

std::string conclusion(const SignOff& record) {
  const std::size_t rules = record.verdicts.size();
  if (holds(record) == true)
    return rules == 1 ? "Signed off: the rule holds."
                      : fmt::format("Signed off: all {} rules hold.", rules);
  std::vector<std::string> parts;
  const auto add = [&](std::optional<bool> outcome, const char* of_one, const char* of_many) {
    if (const std::size_t count = count_rules(record, outcome))
      parts.push_back(fmt::format("{} {}", count, count == 1 ? of_one : of_many));
  };
  add(true, "holds", "hold");
  add(false, "fails", "fail");
  add(std::nullopt, "is undecided", "are undecided");
  return fmt::format("Not signed off: of {}, {}.", counted(rules, "rule"), listed(parts));
}

std::vector<NamedFile> files_of(const SignOff& record) {
  std::vector<NamedFile> files{{"model", record.model}};
  std::set<std::string_view> seen;
  for (const Rule& rule : record.rules.rules) {
    if (rule.second && seen.insert(rule.second->file.name).second)
      files.push_back({"second model", rule.second->file});
  }
  if (record.domain) files.push_back({"domain", *record.domain});
  if (record.names) files.push_back({"names", *record.names});
  files.push_back({"rules", record.rules.file});
  return files;
}

Entry rule_line(Format format, const SignOff& record, std::size_t rule) {
  if (format == Format::json) return {};
  const Ruling ruling(record, rule);
  return format == Format::csv ? rule_as_csv(ruling) : rule_as_text(ruling);
}

std::string sign_off_end(Format format, const SignOff& record) {
  if (format != Format::text) return format == Format::json ? to_json(record) : "";
  std::string text;
  for (std::size_t rule = 0; rule < record.verdicts.size(); ++rule) {
    const Ruling ruling(record, rule);
    if (ruling.holds == true) continue;
    text += fmt::format("\n== {} (line {})\n{}", printable(ruling.rule.name), ruling.rule.line,
                        ruling.in_full(Format::text));
  }
  text += fmt::format("\nChecked by bbxp {}. The SHA-256 of each file:\n\n", version());
  for (const auto& [role, file] : files_of(record))
    text += fmt::format("  {}  {} ({})\n", file.sha256, printable(file.name), role);
  return fmt::format("{}\n{}{}\n", text, assumptions(Ruling(record, 0).subject),
                     conclusion(record));
}

}  // namespace bbxp::report
