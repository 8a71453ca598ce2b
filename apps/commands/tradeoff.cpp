#include "report/tradeoff.hpp"

#include <memory>

#include "commands/commands.hpp"
#include "files/certificate_file.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"

namespace bbxp::cli {
namespace {

Status run_tradeoff(const TradeoffOptions& wanted, const Options& options, Console& console) {
  Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const Oracle shared = oracle_for(inputs, /*about_class=*/false);
  CertificateFile certificate(options, console);
  const auto answer = [&](const Record& record, const Model& model, const QueryOptions& query) {
    const Oracle oracle = with_offset_of(shared, model);
    const Tradeoff found = tradeoff(oracle, record.row, wanted, query);
    return RowAnswer{
        .entry = report::tradeoff(
            options.format, inputs.subject(model, oracle.options().output, &record), oracle, found),
        .after_printing = {certificate.prove(oracle, record, query, found.statistics, [&] {
          return claims_of(oracle, record.row, found);
        })}};
  };
  return certificate.finish(answer_rows(inputs, console, answer));
}

}  // namespace

Command tradeoff_command(Flags& flags) {
  const auto wanted = std::make_shared<TradeoffOptions>();
  flags.model().rows(true).tradeoff(*wanted).usage().format().threads().limits().certificate();
  return {"tradeoff", "Show the range that 0, 1, 2, ... of a row's features guarantee",
          "examples/diabetes.json examples/diabetes.csv --row 0 --max-features 3",
          [wanted](const Options& options, Console& console) {
            return run_tradeoff(*wanted, options, console);
          }};
}

}  // namespace bbxp::cli
