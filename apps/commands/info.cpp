#include "commands/commands.hpp"
#include "inputs.hpp"

namespace bbxp::cli {

Status run_info(const Options& options, Console& console) {
  const Inputs inputs(options, console.notices());
  console.print(report::info(inputs.model(), options.format));
  return Status::answered;
}

}  // namespace bbxp::cli
