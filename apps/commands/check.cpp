#include <memory>

#include "commands/commands.hpp"
#include "commands/comparisons.hpp"
#include "commands/rules_check.hpp"
#include "files/certificate_file.hpp"
#include "report/verdict.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"

namespace bbxp::cli {
namespace {

struct CheckFlags {
  ComparisonFlags comparison;
  std::optional<Interval> monotone;  ///< Where the effect of a rise is to stay.
  RulesFlags rules;
};

Status check_comparison(const CheckFlags& given, const Options& options, Console& console) {
  const std::optional<Interval>& interval =
      given.monotone ? given.monotone : options.target.interval;
  if (!interval) {
    throw Error("check needs to know where the difference is to stay",
                "Add --interval LO,HI, --at-least X or --at-most X.");
  }
  const auto question = [&](const report::Compared& compared, const Term& term,
                            const QueryOptions& query) {
    const DifferenceVerdict verdict = check(compared.comparison, term, *interval, query);
    return ComparisonAnswer{report::difference_verdict(options.format, compared, verdict),
                            claim_of(verdict), verdict.statistics, status_of(verdict.holds)};
  };
  return answer_comparison(given.comparison, options, console, question);
}

void declare_monotone(Flags& flags, const std::string& name, const std::string& help,
                      Interval interval, CheckFlags& given) {
  Flag& flag = flags.value(name, "FEATURE", help, [interval, &given](Flags::Text text) {
    given.comparison.effect = {text};
    given.comparison.rising = true;
    given.monotone = interval;
  });
  flag.excludes("--ratio");
  for (const std::string& other : comparison_flags) flag.excludes(other);
  flags.target_form({name});
}

Status run_check(const Options& options, Console& console) {
  if (options.target.empty()) {
    throw Error("check needs to know where the prediction is to stay",
                "Add --interval LO,HI, --at-least X, --at-most X or --class LABEL.");
  }
  const Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const Oracle oracle = oracle_for(inputs, options.target.label.has_value());
  const Term term = term_of(oracle, options.where);
  const Target target = goal_of(options.target, oracle).target;
  CertificateFile certificate(options, console);

  Verdict verdict;
  answer_once(options, console, [&](const QueryOptions& query) {
    verdict = check(oracle, term, target, query);
    return report::verdict(options.format, inputs.subject(inputs.model(), oracle.options().output),
                           oracle, verdict);
  });
  certificate.add(oracle, verdict.statistics, [&] { return std::vector{claim_of(verdict)}; });
  return certificate.finish(status_of(verdict.holds));
}

}  // namespace

Command check_command(Flags& flags) {
  flags.model()
      .term()
      .by_position()
      .interval()
      .class_label()
      .usage()
      .format()
      .threads()
      .limits()
      .certificate();
  const auto given = std::make_shared<CheckFlags>();
  declare_comparison(flags, given->comparison);
  for (const std::string& name : comparison_flags) flags.named(name).excludes("--class");
  declare_monotone(flags, "--increasing", "The prediction never falls as this feature rises",
                   Interval::at_least(0), *given);
  declare_monotone(flags, "--decreasing", "The prediction never rises as this feature rises",
                   Interval::at_most(0), *given);
  declare_rules(flags, given->rules);
  return {"check", "Prove a claim about predictions, or show a row that breaks it",
          "examples/loan.json --where \"income > 2000\" --at-least 1500",
          [given](const Options& options, Console& console) {
            if (given->rules.any()) return run_rules(given->rules, options, console);
            return given->comparison.any() ? check_comparison(*given, options, console)
                                           : run_check(options, console);
          }};
}

}  // namespace bbxp::cli
