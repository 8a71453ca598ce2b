#pragma once

// The commands whose work is with files or the terminal. All others go straight to their query.

#include "request/run.hpp"
#include "run/command_host.hpp"

namespace bbxp::cli {

using Command = Status(Run& run, CommandHost& host);

Command run_info;
Command run_predict;
Command run_explore;
Command run_verify;
Command run_domain;
Command run_fit;

}  // namespace bbxp::cli
