#include "report/counterfactual.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "commands/commands.hpp"
#include "files/certificate_file.hpp"
#include "notation/csv.hpp"
#include "report/table_line.hpp"
#include "request/changes.hpp"
#include "run/data_file.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"
#include "text/names.hpp"

namespace bbxp::cli {
namespace {

struct CounterfactualFlags : ChangeFlags {
  bool as_rows = false;
};

std::string hints(const Options& options, const Model& model, bool made_missing) {
  std::string text;
  if (options.target.empty() && !model.is_classifier()) {
    text = fmt::format(
        "The goal is the default: to leave --radius {}. Choose your own with --at-least X,\n"
        "--at-most X, --interval LO,HI or --tolerance 10%.\n",
        default_radius);
  }
  if (made_missing) text += "To rule out changes that make a value missing, add --no-missing.\n";
  return text.empty() ? text : '\n' + text;
}

/// Puts the columns of --id and --offset before a line of --as-rows, unless they are features.
void carry_columns(const Options& options, const Record& record, const Model& model,
                   report::Entry& line) {
  std::size_t place = record.carried.size();
  for (const std::optional<std::string>& name : {options.offset_column, options.id_column}) {
    if (!name) continue;
    const std::string& cell = record.carried.at(--place);
    const auto is_named = [&](const Feature& one) {
      return fold_name(one.name) == fold_name(*name);
    };
    if (std::ranges::any_of(model.features(), is_named)) continue;
    line.heading.insert(0, report::csv_cell(*name) + ',');
    if (!line.body.empty()) line.body.insert(0, report::csv_cell(cell) + ',');
  }
}

Status run_counterfactual(const CounterfactualFlags& own, const Options& options,
                          Console& console) {
  Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const TargetOptions& target = options.target;
  const Oracle shared =
      oracle_for(inputs, target.label || (target.empty() && inputs.model().is_classifier()));
  const CounterfactualOptions wanted = own.resolve(
      options, shared,
      own.data_file.empty() ? std::vector<Row>()
                            : read_data(own.data_file, options, shared, console.notices()));
  CertificateFile certificate(options, console, {own.data_file});

  std::atomic<bool> has_answered = false;
  std::atomic<bool> made_missing = false;
  const auto question = [&](const Record& record, const Model& model, const QueryOptions& query) {
    const Oracle oracle = with_offset_of(shared, model);
    const Goal goal = goal_of(target, oracle, record.row);
    const Counterfactual found = counterfactual(oracle, record.row, goal.target, wanted, query);
    RowAnswer answer{
        .after_printing = {certificate.prove(oracle, record, query, found.statistics, [&] {
          return std::vector{claim_of(oracle, found, wanted)};
        })}};
    if (own.as_rows) {
      if (!found.witness) {
        console.notice(
            found.optimal
                ? fmt::format("it is proven that row {} has none", record.index)
                : fmt::format("a limit came before one was found for row {}", record.index));
      }
      answer.entry = report::table_line(model, found.witness.value_or(Row()));
      carry_columns(options, record, model, answer.entry);
      return answer;
    }
    has_answered = true;
    for (const std::size_t feature : found.changed) {
      if (feature < record.row.size() && std::isnan(found.witness.value()[feature]))
        made_missing = true;
    }
    answer.entry = report::counterfactual(
        options.format, inputs.subject(model, oracle.options().output, &record), oracle,
        {wanted, own.data_file, goal.below_cutoff}, found);
    return answer;
  };
  const Status status = answer_rows(inputs, console, question);
  if (has_answered && options.format == report::Format::text)
    console.print(hints(options, inputs.model(), made_missing));
  return certificate.finish(status);
}

}  // namespace

Command counterfactual_command(Flags& flags) {
  const auto own = std::make_shared<CounterfactualFlags>();
  own->declare(flags.model());
  flags.rows(true).named("--names").excludes("ROWS");
  flags.usage().format();
  flags.flag("--as-rows", own->as_rows, "Print only the new rows, as a table for bbxp predict")
      .excludes("--format");
  flags.threads().limits().certificate();
  return {"counterfactual", "Find the smallest change to a row that moves its prediction",
          "examples/diabetes.json examples/diabetes.csv --row 0 --at-most 200 --keep age",
          [own](const Options& options, Console& console) {
            return run_counterfactual(*own, options, console);
          }};
}

}  // namespace bbxp::cli
