#include "text/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <locale>
#include <random>
#include <system_error>

#include "bbxp/error.hpp"

namespace bbxp {
namespace {

namespace fs = std::filesystem;

Error system_failure(const fs::path& file, std::string_view action, std::error_code code) {
  return Error({.file = file.string(),
                .cause = fmt::format("cannot {} it ({})", action, code.message()),
                .remedy = code == std::errc::no_such_file_or_directory ? "Check the path." : ""});
}

std::error_code last_error() { return {errno, std::generic_category()}; }

void fill(const fs::path& path, const fs::path& shown,
          const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(path, std::ios::binary);
  stream.imbue(std::locale::classic());
  if (stream) write(stream);
  if (stream) stream.close();
  if (!stream) throw system_failure(shown, "write", last_error());
}

}  // namespace

std::ifstream open_file(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    throw Error({.file = file.string(), .cause = "this is a folder", .remedy = "Name a file."});
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw system_failure(file, "open", last_error());
  return stream;
}

std::string read_file(const fs::path& file, std::size_t max_bytes) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= max_bytes) return;
    throw Error({.file = file.string(),
                 .cause = fmt::format("the file passes the limit of {} MiB", max_bytes >> 20)});
  };
  std::ifstream stream = open_file(file);
  std::string bytes;
  std::error_code no_size;  // A pipe has none.
  if (const auto size = fs::file_size(file, no_size); !no_size) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> block;
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), stream.gcount());
    check_size(bytes.size());
  }
  if (stream.bad()) throw system_failure(file, "read", last_error());
  return bytes;
}

std::ofstream create_file(const fs::path& file) {
  std::ofstream stream(file, std::ios::binary);
  if (!stream) throw system_failure(file, "write", last_error());
  return stream;
}

Draft::Draft(fs::path file)
    : file_(std::move(file)),
      path_(fs::path(file_) += fmt::format(".{:08x}.part", std::random_device{}())) {}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove(path_, ignored);
}

void Draft::put_in_place() {
  std::error_code code;
  if (const fs::file_status status = fs::status(file_, code); fs::exists(status))
    fs::permissions(path_, status.permissions(), code);
  fs::rename(path_, file_, code);
  if (code) throw system_failure(file_, "write", code);
}

void replace_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  std::error_code code;
  const fs::file_status status = fs::status(file, code);
  // A device or a pipe cannot be replaced, and holds nothing that could be lost.
  if (fs::exists(status) && !fs::is_regular_file(status)) return fill(file, file, write);

  Draft draft(fs::exists(status) ? fs::canonical(file) : file);
  fill(draft.path(), file, write);
  draft.put_in_place();
}

}  // namespace bbxp
