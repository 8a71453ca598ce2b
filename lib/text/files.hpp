#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

namespace bbxp {

/// Opens a file for its bytes, or throws an Error that says why it cannot.
std::ifstream open_file(const std::filesystem::path& file);

/// All of a file. One larger than `max_bytes` is refused.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes);

/// Lets `write` fill a file. An existing one is replaced only when the new one is whole.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write);

}  // namespace bbxp
