#include <fmt/format.h>

#include <ostream>

#include "bbxp/domain_file.hpp"
#include "commands/commands.hpp"
#include "files/out_file.hpp"
#include "notation/layout.hpp"
#include "run/inputs.hpp"

namespace bbxp::cli {
namespace {

Status run_domain(const Options& options, Console& console) {
  Inputs inputs(options, console.notices());
  const Domain domain = draft_domain(inputs.reader(), console.notices());
  write_out(options, console, [&](std::ostream& out) {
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

}  // namespace

Command domain_command(Flags& flags) {
  flags.model().table("DATA", true).out_file().loading().missing();
  return {"domain", "Draft assumptions on the inputs from data, for --domain",
          "examples/diabetes.json examples/diabetes.csv -o diabetes.domain", run_domain};
}

}  // namespace bbxp::cli
