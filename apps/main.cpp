#include <exception>
#include <new>

#include "command_line.hpp"
#include "request/workers.hpp"

namespace bbxp::cli {
namespace {

Status run(int argc, const char* const* argv, Console& console) {
  try {
    const Request request = read_command_line(argc, argv);
    if (!request.action) {
      console.print(request.reply);
      return Status::answered;
    }
    const Workers workers(request.options.query.threads);
    return request.action(request.options, console);
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return Status::bad_input;
}

}  // namespace
}  // namespace bbxp::cli

int main(int argc, char** argv) {
  bbxp::cli::Console console;
  return static_cast<int>(console.finish(bbxp::cli::run(argc, argv, console)));
}
