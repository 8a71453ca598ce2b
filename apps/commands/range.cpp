#include <memory>

#include "commands/commands.hpp"
#include "commands/comparisons.hpp"
#include "files/certificate_file.hpp"
#include "report/range.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"

namespace bbxp::cli {
namespace {

struct RangeFlags {
  ComparisonFlags comparison;
  bool effects = false;
};

Status range_of_each(bool ratio, const Options& options, Console& console) {
  const Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const Oracle oracle = oracle_for(inputs, /*about_class=*/false);
  const Term term = term_of(oracle, options.where);
  if (oracle.attributes().empty()) throw Error("the model has no features");
  CertificateFile certificate(options, console);

  std::vector<RankedEffect> effects;
  answer_once(options, console, [&](const QueryOptions& query) {
    effects = rank_effects(oracle, term, {.ratio = ratio}, query);
    return report::ranked_effects(options.format,
                                  inputs.subject(inputs.model(), oracle.options().output), oracle,
                                  ratio, effects);
  });
  // Each feature is paired again, since all the pairings together could fill the memory.
  for (std::size_t index = 0; certificate.is_wanted() && index < effects.size(); ++index) {
    const auto& [feature, found] = effects[index];
    certificate.add(Comparison::effect(oracle, {{feature}}, {.ratio = ratio}), "", found.statistics,
                    claim_of(found));
  }
  return certificate.finish(Status::answered);
}

Status range_of_comparison(const ComparisonFlags& given, const Options& options, Console& console) {
  const auto question = [&](const report::Compared& compared, const Term& term,
                            const QueryOptions& query) {
    const DifferenceRange found = range(compared.comparison, term, query);
    return ComparisonAnswer{report::difference_range(options.format, compared, found),
                            claim_of(found), found.statistics};
  };
  return answer_comparison(given, options, console, question);
}

Status run_range(const Options& options, Console& console) {
  if (options.rows_file && options.keep.empty() && options.free.empty()) {
    throw Error("with a file of rows, range needs --keep or --free",
                "For the range of the whole model or under --where, leave out the rows.");
  }
  Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const Oracle shared = oracle_for(inputs, /*about_class=*/false);
  const std::optional<std::size_t> output = shared.options().output;
  const TermFlags flags(options, shared);
  CertificateFile certificate(options, console);

  if (!options.rows_file) {
    Range found;
    answer_once(options, console, [&](const QueryOptions& query) {
      found = range(shared, flags.term(shared), query);
      return report::range(options.format, inputs.subject(inputs.model(), output), shared, found,
                           {});
    });
    certificate.add(shared, found.statistics, [&] { return std::vector{claim_of(found)}; });
    return certificate.finish(Status::answered);
  }
  const auto answer = [&](const Record& record, const Model& model, const QueryOptions& query) {
    const Oracle oracle = with_offset_of(shared, model);
    const Range found = range(oracle, flags.term(oracle, record.row), record.row, query);
    const auto claims = [&] { return std::vector{claim_of(oracle, record.row, found)}; };
    return RowAnswer{
        .entry = report::range(options.format, inputs.subject(model, output, &record), oracle,
                               found, flags.freed()),
        .after_printing = {certificate.prove(oracle, record, query, found.statistics, claims)}};
  };
  return certificate.finish(answer_rows(inputs, console, answer));
}

}  // namespace

Command range_command(Flags& flags) {
  flags.model()
      .term()
      .term_from_row()
      .rows(false)
      .usage()
      .format()
      .threads()
      .limits()
      .certificate();
  const auto given = std::make_shared<RangeFlags>();
  declare_comparison(flags, given->comparison);
  Flag& effects = flags.flag("--effects", given->effects, "Rank every feature by its effect");
  effects.excludes("ROWS");
  for (const std::string& name : comparison_flags) {
    effects.excludes(name);
    flags.named(name).excludes("ROWS");
  }
  return {"range", "Find the lowest and the highest prediction under conditions",
          "examples/loan.json --where \"income > 2000\" --where \"status = self-employed\"",
          [given](const Options& options, Console& console) {
            const ComparisonFlags& comparison = given->comparison;
            if (given->effects) return range_of_each(comparison.ratio, options, console);
            return comparison.any() ? range_of_comparison(comparison, options, console)
                                    : run_range(options, console);
          }};
}

}  // namespace bbxp::cli
