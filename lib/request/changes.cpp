#include "request/changes.hpp"

#include "counterfactual/moves.hpp"
#include "request/questions.hpp"

namespace bbxp::request {

void ChangeFlags::declare(Flags& flags) {
  flags.term();
  flags.named("--where").help = "The new row must satisfy this, such as \"age <= 65\"; repeatable";
  flags.list("--keep", "FEATURE", "This feature may not change", keep);
  flags.list("--only-up", "FEATURE", "This feature may only rise", only_up);
  flags.list("--only-down", "FEATURE", "This feature may only fall", only_down);
  flags.flag("--no-missing", plain.no_missing, "No value may become missing");

  flags.interval().class_label();
  for (const char* name : {"--interval", "--at-least", "--at-most", "--class"})
    flags.named(name).group = "What the prediction is to reach";
  flags.group("What it is to leave (default: --radius 2.5, or its class)").interval_from_row();
  flags.flag("--leave", plain.leave, "The interval or class that is given above");

  using Cost = CounterfactualOptions::Cost;
  flags.group("The cost")
      .choice<Cost>("--cost", {{"features", Cost::features}, {"distance", Cost::distance}},
                    "Fewest changed features (default), or least scaled distance", plain.cost);
  flags.value("--data", "FILE", "Scale each move by its feature's span in these rows",
              [this](Flags::Text text) { data_file = text; });
}

CounterfactualOptions ChangeFlags::resolve(const Options& options, const Oracle& oracle,
                                           std::span<const Row> data) const {
  if (options.target.label) goal_of(options.target, oracle);  // Throws for an unknown class.
  CounterfactualOptions wanted = plain;
  // A target that is made from the row holds the row, so it is there to be left.
  wanted.leave |= !options.target.interval && !options.target.label;
  wanted.keep = features_named(oracle, keep);
  wanted.only_up = features_named(oracle, only_up);
  wanted.only_down = features_named(oracle, only_down);
  wanted.where = term_of(oracle, options.where);
  Moves::validate(oracle, wanted);
  wanted.scales = scales(oracle, data);
  return wanted;
}

}  // namespace bbxp::request
