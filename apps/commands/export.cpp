#include "commands/commands.hpp"
#include "files/out_file.hpp"
#include "run/inputs.hpp"

namespace bbxp::cli {
namespace {

Status run_export(const Options& options, Console& console) {
  if (options.target.empty() && !options.end) {
    throw Error("export needs a question",
                "Add an interval or --class for a check, or --end min|max for a range.");
  }
  if (options.rows_file && options.keep.empty() && options.free.empty() &&
      !options.target.needs_row()) {
    throw Error("nothing in this query comes from the rows",
                "Add --keep or --free, or leave them out.");
  }
  Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  const Record record = options.rows_file
                            ? inputs.only_row("an LP file holds the query of exactly one row")
                            : Record{};
  const Oracle oracle = with_offset_of(oracle_for(inputs, options.target.label.has_value()),
                                       inputs.model_for(record));
  const Term term = TermFlags(options, oracle).term(oracle, record.row);

  write_out(options, console, [&](std::ostream& out) {
    if (options.end) return write_lp(out, oracle, term, *options.end, options.lp);
    write_lp(out, oracle, term, goal_of(options.target, oracle, record.row).target, options.lp);
  });
  return Status::answered;
}

}  // namespace

Command export_command(Flags& flags) {
  flags.model()
      .term()
      .term_from_row()
      .rows(false)
      .interval()
      .interval_from_row()
      .class_label()
      .lp_file()
      .usage();
  return {"export", "Write a check or a range as an LP file, for a MILP solver",
          "examples/loan.json --milp split --where \"income > 2000\" --end min -o loan.lp",
          run_export};
}

}  // namespace bbxp::cli
