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

/// An empty file to write, or an Error that says why there is none.
std::ofstream create_file(const std::filesystem::path& file);

/// A new name in the folder of a file, for what is to replace it. What is written there is removed
/// again unless it is put in place.
class Draft {
 public:
  explicit Draft(std::filesystem::path file);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// It keeps the permissions of any file that it replaces.
  void put_in_place();

 private:
  std::filesystem::path file_;
  std::filesystem::path path_;
};

/// Lets `write` fill a file. An existing one is replaced only when the new one is whole.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write);

}  // namespace bbxp
