#pragma once

#include "console.hpp"
#include "options.hpp"

namespace bbxp::cli {

using Command = Status(const Options& options, Console& console);

Command run_info;
Command run_predict;
Command run_explain;
Command run_range;
Command run_check;
Command run_domain;
Command run_export;

}  // namespace bbxp::cli
