#include "out_file.hpp"

#include <filesystem>
#include <sstream>

#include "text/files.hpp"

namespace bbxp::cli {

void write_out(const Options& options, Console& console,
               const std::function<void(std::ostream&)>& write) {
  if (options.out_file.value_or("-") == "-") {
    std::ostringstream text;
    write(text);
    return console.print(text.view());
  }
  const std::string& file = *options.out_file;
  for (const auto& input :
       {std::optional(options.model_file), options.rows_file, options.domain_file}) {
    std::error_code one_is_absent;
    if (input && std::filesystem::equivalent(*input, file, one_is_absent)) {
      throw Error(
          {.file = file, .cause = "-o would replace this input", .remedy = "Name another file."});
    }
  }
  const Console::Hold hold(console);
  replace_file(file, [&](std::ostream& out) {
    write(out);
    if (Console::stop())
      throw Error({.file = file, .cause = "not written, as the run was interrupted"});
  });
}

}  // namespace bbxp::cli
