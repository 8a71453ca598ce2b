#include <iostream>

#include "answers/learning.hpp"
#include "commands/commands.hpp"
#include "request/out_file.hpp"

namespace bbxp::cli {

Status run_fit(Run& run, CommandHost& host) {
  const Request& request = run.request;
  Console& console = host.console;
  const FitOptions options = fit_options(request);
  DatasetOptions table = request.table;
  table.notice = host.notices();
  host.expect(1, "row");
  // The table is freed before the model's text is made, which leaves room for that.
  const std::pair<Model, Answer> fitted =
      learn_model(request.rows_file == "-" ? read_dataset(std::cin, "standard input", table)
                                           : read_dataset(request.rows_file.value(), table),
                  options, host);
  write_out(request, host, [&](std::ostream& out) { out << to_json(fitted.first); });
  if (request.out_file != "-") console.print(fitted.second.write(request.format).body);
  return Status::answered;
}

}  // namespace bbxp::cli
