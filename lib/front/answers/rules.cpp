// Signs a model off against a file of rules.

#include "answers/answers.hpp"
#include "report/sign_off.hpp"
#include "request/out_file.hpp"

namespace bbxp::front {

Status answer_rules(Run& run) {
  const Request& request = run.request;
  if (!request.rules_file) {
    throw Error("`json`, `junit` and `html` write the record of a file of rules",
                "Add `rules=FILE`. For one answer as JSON, use `format=json`.");
  }
  const auto record = std::make_shared<SignOff>(run.host.rules());
  const std::vector<Rule>& rules = record->rules.rules;
  std::vector<NamedFile> files = request.files;
  for (const Rule& rule : rules) {
    if (rule.second) files.push_back({"", rule.second->file.name});
  }
  require_writable(files);

  // After Ctrl-C, the other rules end at once, and the record says that they are undecided.
  const auto hold = run.host.hold();
  run.host.expect(rules.size(), "rule");
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    record->verdicts.push_back(check(rules[rule], run.limits(rule)));
    const auto write = [=](report::Format format) {
      report::Entry line = report::rule_line(format, *record, rule);
      return rule == 0 ? line : report::Entry{line.body};
    };
    run.host.take({write}, rules[rule].line)();
    run.certificate.add(rules[rule], record->verdicts.back());
  }
  const auto write = [=](report::Format format) {
    return report::Entry{report::sign_off_end(format, *record)};
  };
  run.host.take({.write = write, .page = [=] { return to_html(*record); }}, 0)();
  if (request.json_file) write_record(*request.json_file, to_json(*record));
  if (request.junit_file) write_record(*request.junit_file, to_junit(*record));
  if (request.html_file) write_record(*request.html_file, to_html(*record));
  return status_of(holds(*record));
}

}  // namespace bbxp::front
