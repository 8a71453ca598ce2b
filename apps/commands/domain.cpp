#include <fmt/format.h>

#include <ostream>

#include "bbxp/domain_file.hpp"
#include "commands/commands.hpp"
#include "notation/layout.hpp"
#include "request/out_file.hpp"

namespace bbxp::cli {

Status run_domain(Run& run, CommandHost& host) {
  const Request& request = run.request;
  Console& console = host.console;
  Inputs inputs(request, console.notices());
  const Domain domain = draft_domain(inputs.reader(), console.notices());
  write_out(request, host, [&](std::ostream& out) {
    out << to_text(domain, inputs.model_as_saved(), inputs.model());
  });
  std::string subjects = report::counted(domain.assumptions.size(), "feature");
  if (!domain.groups.empty()) {
    subjects += " and " + report::counted(domain.groups.size(), "one-hot group");
  }
  console.notice(fmt::format(
      "drafted assumptions on {}. They hold in this data; review them before you use them with "
      "--domain.",
      subjects));
  return Status::answered;
}

}  // namespace bbxp::cli
