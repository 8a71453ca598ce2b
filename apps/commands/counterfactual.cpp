#include "report/counterfactual.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "certificate_file.hpp"
#include "commands/commands.hpp"
#include "counterfactual/moves.hpp"
#include "data_file.hpp"
#include "notation/csv.hpp"
#include "questions.hpp"
#include "report/table_line.hpp"
#include "row_loop.hpp"
#include "text/names.hpp"

namespace bbxp::cli {
namespace {

struct CounterfactualFlags {
  CounterfactualOptions plain{};  ///< Those that need no model to be read.
  std::vector<std::string> keep{};
  std::vector<std::string> only_up{};
  std::vector<std::string> only_down{};
  std::string data_file{};
  bool as_rows = false;
};

CounterfactualOptions wanted_changes(const CounterfactualFlags& own, const Options& options,
                                     const Oracle& oracle, Console& console) {
  const auto features = [&](const std::vector<std::string>& names) {
    std::vector<std::size_t> found(names.size());
    std::ranges::transform(names, found.begin(), [&](auto& name) { return oracle.feature(name); });
    return found;
  };
  CounterfactualOptions wanted = own.plain;
  // A target that is made from the row holds the row, so it is there to be left.
  wanted.leave |= !options.target.interval && !options.target.label;
  wanted.keep = features(own.keep);
  wanted.only_up = features(own.only_up);
  wanted.only_down = features(own.only_down);
  wanted.where = TermFlags(options, oracle).term(oracle);
  Moves::validate(oracle, wanted);  // Once, not for each row.
  wanted.scales =
      own.data_file.empty()
          ? scales(oracle)
          : scales(oracle, read_data(own.data_file, options, oracle, console.notices()));
  return wanted;
}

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
  if (target.label) goal_of(target, shared);  // Refuses an unknown class once, not for each row.
  const CounterfactualOptions wanted = wanted_changes(own, options, shared, console);
  CertificateFile certificate(options, console, {own.data_file});

  std::atomic<bool> has_answered = false;
  std::atomic<bool> made_missing = false;
  const auto question = [&](const Record& record, const Model& model, const QueryOptions& query) {
    const Oracle oracle = with_offset_of(shared, model);
    const Goal goal = goal_of(target, oracle, record.row);
    const Counterfactual found = counterfactual(oracle, record.row, goal.target, wanted, query);
    RowAnswer answer{.write_proofs = certificate.prove(oracle, record, [&] {
      return std::vector{claim_of(oracle, found, wanted)};
    })};
    if (own.as_rows) {
      if (!found.witness) console.notice(fmt::format("none was found for row {}", record.index));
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
  flags.model().term();
  flags.named("--where").help = "The new row must satisfy this, such as \"age <= 65\"; repeatable";
  flags.list("--keep", "FEATURE", "This feature may not change", own->keep);
  flags.list("--only-up", "FEATURE", "This feature may only rise", own->only_up);
  flags.list("--only-down", "FEATURE", "This feature may only fall", own->only_down);
  flags.flag("--no-missing", own->plain.no_missing, "No value may become missing");
  flags.rows(true).named("--names").excludes("ROWS");

  flags.interval().class_label();
  for (const char* name : {"--interval", "--at-least", "--at-most", "--class"})
    flags.named(name).group = "What the prediction is to reach";
  flags.group("What it is to leave (default: --radius 2.5, or its class)").interval_from_row();
  flags.flag("--leave", own->plain.leave, "The interval or class that is given above");

  using Cost = CounterfactualOptions::Cost;
  flags.group("The cost")
      .choice<Cost>("--cost", {{"features", Cost::features}, {"distance", Cost::distance}},
                    "Fewest changed features (default), or least scaled distance", own->plain.cost);
  flags.value("--data", "FILE", "Scale each move by its feature's span in these rows",
              [own](Flags::Text text) { own->data_file = text; });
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
