#include "files/out_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "text/files.hpp"

namespace bbxp::cli {

void require_writable(std::string_view flag, const std::string& file, const Options& options,
                      std::vector<std::string> others) {
  namespace fs = std::filesystem;
  const auto refuse = [&](std::string_view cause, std::string remedy) {
    throw Error(
        {.file = file, .cause = fmt::format("{} {}", flag, cause), .remedy = std::move(remedy)});
  };
  std::error_code ignored;
  if (file.empty() || file == "-" || fs::is_directory(file, ignored))
    refuse("needs the name of a file", "");
  const auto place_of = [&](const std::string& name) {
    return fs::weakly_canonical(fs::absolute(name, ignored), ignored);
  };
  const fs::path folder = fs::absolute(file).parent_path();
  if (!fs::is_directory(folder, ignored))
    refuse("names a folder that does not exist", "Check the path.");
  if (!fs::is_other(file, ignored) && access(place_of(file).parent_path().c_str(), W_OK) != 0)
    refuse("names a folder that cannot be written to", "Choose another.");
  others.insert(others.end(), {options.model_file, options.rows_file.value_or(""),
                               options.domain_file.value_or(""), options.names_file.value_or("")});
  for (const std::string& other : others) {
    if (!other.empty() && (other == file || fs::equivalent(other, file, ignored) ||
                           (!fs::exists(file, ignored) && place_of(other) == place_of(file))))
      refuse("would replace another file of this run", "Choose another name.");
  }
}

void write_record(const std::string& file, std::string_view text) {
  replace_file(file, [&](std::ostream& out) { out << text; });
}

void write_out(const Options& options, Console& console,
               const std::function<void(std::ostream&)>& write) {
  if (options.out_file.value_or("-") == "-") {
    std::ostringstream text;
    write(text);
    return console.print(text.view());
  }
  const std::string& file = *options.out_file;
  require_writable("-o", file, options);
  const Console::Hold hold(console);
  replace_file(file, [&](std::ostream& out) {
    write(out);
    if (Console::stop())
      throw Error({.file = file, .cause = "not written, as the run was interrupted"});
  });
}

}  // namespace bbxp::cli
