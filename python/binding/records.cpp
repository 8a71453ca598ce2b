// What is made to be kept: pages, and the record of rules.

#include <ostream>

#include "bbxp/rules.hpp"
#include "binding.hpp"
#include "certificates.hpp"
#include "report/sign_off.hpp"
#include "request/limits.hpp"
#include "text/files.hpp"

namespace bbxp::python {
namespace {

/// A name and a SHA-256.
using Mark = std::pair<std::string, std::string>;

Fingerprint fingerprint_of(const Mark& mark) { return {mark.first, mark.second}; }

/// With `limits`, each section gets its trade-off and its counterfactual.
std::string page_of(const Compiled& compiled, const std::vector<const Answer*>& answers,
                    const std::string& model_name, const std::optional<Matrix>& data,
                    const std::optional<Words>& limits, Watch& watch) {
  request::Options options;
  request::Flags flags(options);
  read_words(limits.value_or(Words()), flags.threads().limits());
  options.query = request::limits_of_page(options.query);

  const std::vector<Row> rows = data ? rows_of(*data) : std::vector<Row>();
  PageOptions page{.model_name = model_name, .domain_name = compiled.domain_name, .data = rows};
  std::vector<PageSection> sections;
  for (const Answer* const answer : answers) {
    page.preferences = *answer->preferences;
    PageSection& section = sections.emplace_back(answer->section());
    if (!limits || watch.cancelled) continue;
    const Oracle oracle =
        section.offset ? compiled.oracle.with_offset(*section.offset) : compiled.oracle;
    PageSection full =
        page_section(oracle, section.row, section.result, watch.watched(options.query, watch.done));
    section.tradeoff = std::move(full.tradeoff);
    section.counterfactual = std::move(full.counterfactual);
    ++watch.done;
  }
  return to_html(compiled.oracle, sections, page);
}

/// `rules` is the file's mark, and `text` stands for it if it is no file. Other models are beside
/// the file unless there are `seconds`.
SignOff read_sign_off(const Model& model, const Mark& model_mark, const Domain& domain,
                      const std::optional<Mark>& domain_mark,
                      const std::optional<std::filesystem::path>& file, const std::string& text,
                      const std::map<std::string, std::pair<Model, std::string>>& seconds,
                      const Words& usage, const std::string& time, Watch& watch) {
  RulesOptions options{
      .domain = domain, .load = {.notice = watch.notice()}, .usage = model_options(usage).usage};
  if (!seconds.empty()) {
    options.second_model = [&](const std::string& name) {
      const auto found = seconds.find(name);
      if (found == seconds.end()) throw Error(cite(name) + " is not in --models");
      return SecondModel{found->second.first, {name, found->second.second}};
    };
  }
  SignOff record{.model = fingerprint_of(model_mark), .time = time};
  if (domain_mark) record.domain = fingerprint_of(*domain_mark);
  record.rules = file ? load_rules(*file, model, options) : parse_rules(text, model, options);
  return record;
}

Answer check_sign_off(SignOff& record, const Words& words, Watch& watch) {
  request::Options options;
  request::Flags flags(options);
  read_words(words, flags.threads().limits().loading().certificate());
  record.verdicts.clear();
  with_certificate(options, watch, [&](const AddProofs& add) {
    for (const Rule& rule : record.rules.rules) {
      const QueryOptions query = watch.watched(request::limits_of_search(options), watch.done);
      const RuleVerdict& verdict = record.verdicts.emplace_back(check(rule, query));
      if (add) {
        add(request::prove_all(Prover(rule), std::array{claim_of(rule, verdict)}, query,
                               request::statistics_of(verdict), watch.cancelled));
      }
      watch.fraction = 0;
      ++watch.done;
    }
  });
  return {[record](report::Format format) {
    report::Entry all;
    for (std::size_t rule = 0; rule < record.verdicts.size(); ++rule) {
      const report::Entry line = report::rule_line(format, record, rule);
      all.body += rule == 0 ? line.heading + line.body : line.body;
    }
    all.body += report::sign_off_end(format, record);
    return all;
  }};
}

}  // namespace

void bind_records(nb::module_& module) {
  const auto given = nb::arg();
  const auto maybe = nb::arg().none();
  module.attr("most_page_sections") = most_page_sections;
  module.def("page", page_of, WithoutGil(), given, given, given, maybe, maybe, given);
  module.def("write_file", [](const std::filesystem::path& file, const nb::bytes& bytes) {
    replace_file(file,
                 [&](std::ostream& out) { out << std::string_view(bytes.c_str(), bytes.size()); });
  });

  nb::class_<SignOff>(module, "SignOff")
      .def("size", [](const SignOff& record) { return record.rules.rules.size(); })
      .def("check", check_sign_off, WithoutGil())
      .def("html", [](const SignOff& record) { return to_html(record); })
      .def("junit", [](const SignOff& record) { return to_junit(record); });
  module.def("read_rules", read_sign_off, WithoutGil(), given, given, given, maybe, maybe, given,
             given, given, given, given);
}

}  // namespace bbxp::python
