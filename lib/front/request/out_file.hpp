#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "request/host.hpp"

namespace bbxp::front {

/// Throws Error, so that no long run is wasted, if a file to be written has no folder, or is one of
/// the others.
void require_writable(const std::vector<NamedFile>& files);

/// An existing file is replaced only when the new one is whole.
void write_record(const std::string& file, std::string_view text);

/// Lets `write` fill the file that the request names or, without one, an answer.
void write_out(const Request& request, Host& host, const std::function<void(std::ostream&)>& write);

}  // namespace bbxp::front
