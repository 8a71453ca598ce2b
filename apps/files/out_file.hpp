#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "request/options.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

/// Throws Error, so that no long run is wasted, if the flag's file has no folder or is one of the
/// options' inputs or of `others`.
void require_writable(std::string_view flag, const std::string& file, const Options& options,
                      std::vector<std::string> others = {});

/// An existing file is replaced only when the new one is whole.
void write_record(const std::string& file, std::string_view text);

/// Lets `write` fill the file that -o names or, without one, standard output.
void write_out(const Options& options, Console& console,
               const std::function<void(std::ostream&)>& write);

}  // namespace bbxp::cli
