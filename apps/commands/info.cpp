#include <memory>

#include "commands/commands.hpp"
#include "report/info.hpp"
#include "report/tree_drawing.hpp"
#include "request/flag_values.hpp"
#include "run/inputs.hpp"

namespace bbxp::cli {
namespace {

struct InfoFlags {
  std::optional<std::size_t> tree{};
  std::optional<report::Format> format = report::Format::text;  ///< Empty for Graphviz.
};

Status run_info(const InfoFlags& own, const Options& options, Console& console) {
  if (!own.tree && !own.format) throw Error("--format dot draws one tree", "Add --tree N.");
  if (own.tree && own.format && own.format != report::Format::text) {
    throw Error("a tree is drawn as text or for Graphviz", "Use --format text or --format dot.");
  }
  const Inputs inputs(options, console.notices());
  if (own.tree) {
    const auto draw = own.format ? report::tree_as_text : report::tree_as_graphviz;
    console.print(draw(inputs.model(), *own.tree));
  } else {
    console.print(report::info(inputs.model(), *own.format));
  }
  return Status::answered;
}

}  // namespace

Command info_command(Flags& flags) {
  using report::Format;
  const auto own = std::make_shared<InfoFlags>();
  flags.model().loading().group("What to show");
  flags.value("--tree", "N", "Draw this tree, counted from 0",
              [own](Flags::Text text) { own->tree = read_count(text); });
  flags.choice<std::optional<Format>>(
      "--format",
      {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}, {"dot", std::nullopt}},
      "dot is a tree for Graphviz (default: text)", own->format);
  return {
      "info", "Describe a model and its features, or draw a tree", "examples/diabetes.json",
      [own](const Options& options, Console& console) { return run_info(*own, options, console); }};
}

}  // namespace bbxp::cli
