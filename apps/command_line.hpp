#pragma once

#include <string>
#include <variant>

#include "request/request.hpp"

namespace bbxp::cli {

/// The request or, after --help or --version, the text to print. Throws Error for bad usage.
std::variant<front::Request, std::string> read_command_line(int argc, const char* const* argv);

}  // namespace bbxp::cli
