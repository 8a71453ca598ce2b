#pragma once

#include <functional>
#include <iosfwd>

#include "console.hpp"
#include "options.hpp"

namespace bbxp::cli {

/// Lets `write` fill the file that -o names or, without one, standard output.
void write_out(const Options& options, Console& console,
               const std::function<void(std::ostream&)>& write);

}  // namespace bbxp::cli
