#include "commands/rules_check.hpp"

#include <fmt/chrono.h>

#include <array>
#include <ctime>

#include "files/certificate_file.hpp"
#include "files/out_file.hpp"
#include "report/sign_off.hpp"
#include "run/row_loop.hpp"

namespace bbxp::cli {
namespace {

struct RecordForm {
  const char* flag;
  const char* help;
  std::optional<std::string> RulesFlags::*file;
  std::string (*write)(const SignOff&);
};

constexpr std::array record_forms{
    RecordForm{"--json", "Also write the record as JSON", &RulesFlags::json_file, to_json},
    RecordForm{"--junit", "Also write it as JUnit XML", &RulesFlags::junit_file, to_junit},
    RecordForm{"--html", "Also write it as a page", &RulesFlags::html_file, to_html}};

/// Returns the names of the files that the rules and the records take.
std::vector<std::string> require_record_files(const RulesFlags& given, const Options& options,
                                              const Rules& rules) {
  std::vector<std::string> taken{rules.file.name};
  for (const Rule& rule : rules.rules) {
    if (rule.second) taken.push_back(rule.second->file.name);
  }
  for (const RecordForm& form : record_forms) {
    const std::optional<std::string>& file = given.*form.file;
    if (!file) continue;
    require_writable(form.flag, *file, options, taken);
    taken.push_back(*file);
  }
  return taken;
}

Status sign_off(const RulesFlags& given, const Options& options, Console& console) {
  SignOff record{.model = fingerprint(options.model_file),
                 .time = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))};
  if (options.domain_file) record.domain = fingerprint(*options.domain_file);
  if (options.names_file) record.names = fingerprint(*options.names_file);
  const Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  RulesOptions reading{.domain = inputs.domain(), .load = options.load, .usage = options.usage};
  reading.load.notice = console.notices();
  record.rules = load_rules(*given.rules_file, inputs.model(), reading);
  CertificateFile certificate(options, console, require_record_files(given, options, record.rules));

  // After Ctrl-C, the other rules end at once, and the record says that they are undecided.
  const Console::Hold hold(console);
  const std::vector<Rule>& rules = record.rules.rules;
  console.progress([&](ProgressBar& bar) { bar.expect_rules(rules.size()); });
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    record.verdicts.push_back(check(rules[rule], watched(options, console, rule)));
    console.progress([&](ProgressBar& bar) { bar.finish_answer(rules[rule].line); });
    const report::Entry line = report::rule_line(options.format, record, rule);
    console.print(rule == 0 ? line.heading + line.body : line.body);
    certificate.add(rules[rule], record.verdicts.back());
  }
  console.print(report::sign_off_end(options.format, record));
  for (const RecordForm& form : record_forms) {
    if (const std::optional<std::string>& file = given.*form.file)
      write_record(*file, form.write(record));
  }
  return certificate.finish(status_of(holds(record)));
}

}  // namespace

void declare_rules(Flags& flags, RulesFlags& given) {
  flags.group("A file of rules");
  Flag& rules = flags.value("--rules", "FILE", "Check each rule of this file",
                            [&given](Flags::Text text) { given.rules_file = text; });
  for (const char* question : {"--where", "--margin", "--output", "--effect", "--from", "--to",
                               "--minus", "--plus", "--ratio"}) {
    rules.excludes(question);
  }
  flags.target_form({"--rules"});
  for (const RecordForm& form : record_forms)
    flags.value(form.flag, "FILE", form.help,
                [&given, form](Flags::Text text) { given.*form.file = text; });
}

Status run_rules(const RulesFlags& given, const Options& options, Console& console) {
  if (!given.rules_file) {
    throw Error("--json, --junit and --html write the record of a file of rules",
                "Add --rules FILE. For one answer as JSON, use --format json.");
  }
  try {
    return sign_off(given, options, console);
  } catch (const RulesError& error) {
    for (const Problem& problem : error.problems()) console.error(Error(problem).what());
    return Status::bad_input;
  }
}

}  // namespace bbxp::cli
