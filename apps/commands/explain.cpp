#include <fmt/format.h>

#include <memory>

#include "commands/commands.hpp"
#include "files/certificate_file.hpp"
#include "files/explanation_page.hpp"
#include "report/explanation.hpp"
#include "request/limits.hpp"
#include "request/preferences.hpp"
#include "run/data_file.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"

namespace bbxp::cli {
namespace {

/// An explanation with more is long.
constexpr std::size_t most_easy_conditions = 5;

std::string pointer_to_intervals(const Model& model) {
  if (!model.is_classifier()) {
    return fmt::format(
        "\nThe interval is the default (--radius {}). Choose your own with --tolerance (as in\n"
        "--tolerance 10%), or with --cutoff X to ask why the prediction is on its side of X.\n",
        default_radius);
  }
  if (model.outputs() > 1) return {};
  return "\nTo explain the probability instead of the class, use --tolerance or --cutoff.\n";
}

std::string pointer_to_shorter() {
  return "\nFor a shorter answer, add --within 10 --data FILE, with real rows in FILE: it speaks\n"
         "only of rows near this one. For the shortest that holds for every row, and fits the\n"
         "most of those in FILE, add --smallest --data FILE.\n";
}

Status run_explain(const PreferenceFlags& wanted, const std::optional<std::string>& html_file,
                   const Options& options, Console& console) {
  Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const Oracle shared =
      oracle_for(inputs, options.target.empty() && inputs.model().is_classifier());
  const std::string data_name =
      wanted.data_file == "-" ? "standard input" : wanted.data_file.value_or("");
  const std::vector<Row> data =
      wanted.data_file ? read_data(*wanted.data_file, options, shared, console.notices())
                       : std::vector<Row>{};
  const Preferences preferences = wanted.resolve(shared, data, console.notices());
  CertificateFile certificate(options, console, {data_name, html_file.value_or("")});
  ExplanationPage page(html_file, options, console, shared,
                       {.data_name = data_name, .data = data, .preferences = preferences});

  std::atomic<bool> has_answered = false;
  std::atomic<bool> was_long = false;
  Status status = page.answer_rows(
      inputs, [&](const Record& record, const Model& model, const QueryOptions& query) {
        const Oracle oracle = with_offset_of(shared, model);
        const Goal goal = goal_of(options.target, oracle, record.row);
        const QueryOptions own = html_file ? limits_beside_page(query) : query;
        const ConciseExplanation result =
            explain_concisely(oracle, record.row, goal.target, preferences, own);
        has_answered = true;
        if (result.exists == true && result.local_term.size() > most_easy_conditions)
          was_long = true;
        const auto claims = [&] { return claims_of(oracle, record.row, result, preferences); };
        return RowAnswer{
            .entry = report::explanation(
                options.format, inputs.subject(model, oracle.options().output, &record), oracle,
                {result, preferences, data_name, goal.below_cutoff}),
            .after_printing = {
                certificate.prove(oracle, record, own, result.explanation.statistics, claims),
                page.section(record, oracle, result, goal.below_cutoff, query, certificate)}};
      });
  status = certificate.finish(status);

  if (options.format != report::Format::text) return status;
  if (has_answered && options.target.empty()) console.print(pointer_to_intervals(inputs.model()));
  if (was_long && !preferences.within && !preferences.wants_smallest())
    console.print(pointer_to_shorter());
  return status;
}

}  // namespace

Command explain_command(Flags& flags) {
  const auto wanted = std::make_shared<PreferenceFlags>();
  wanted->declare(flags.model().rows(true).interval().interval_from_row());
  flags.usage().format().threads().limits().certificate().order();
  const auto html_file = std::make_shared<std::optional<std::string>>();
  ExplanationPage::declare(flags, *html_file);
  return {"explain", "Find conditions of a row that guarantee its prediction",
          "examples/diabetes.json examples/diabetes.csv --row 0 --tolerance 20%",
          [wanted, html_file](const Options& options, Console& console) {
            return run_explain(*wanted, *html_file, options, console);
          }};
}

}  // namespace bbxp::cli
