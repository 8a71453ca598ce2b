#include "report/info.hpp"

#include "commands/commands.hpp"
#include "report/tree_drawing.hpp"

namespace bbxp::cli {

Status run_info(Run& run, CommandHost& host) {
  const Request& request = run.request;
  Console& console = host.console;
  if (request.graphviz && !request.tree)
    throw Error("--format dot draws one tree", "Add --tree N.");
  if (request.tree && request.format != report::Format::text)
    throw Error("a tree is drawn as text or for Graphviz", "Use --format text or --format dot.");
  const Model model = Inputs(request, console.notices()).model();
  const auto draw = request.graphviz ? report::tree_as_graphviz : report::tree_as_text;
  console.print(request.tree ? draw(model, *request.tree) : report::info(model, request.format));
  return Status::answered;
}

}  // namespace bbxp::cli
