#include "bbxp/fit.hpp"

#include <chrono>
#include <iostream>
#include <memory>

#include "commands/commands.hpp"
#include "files/out_file.hpp"
#include "report/fit.hpp"
#include "request/learning.hpp"

namespace bbxp::cli {
namespace {

struct FitFlags : LearnerFlags {
  std::string file{};
  DatasetOptions table{};
};

Dataset read_table(DatasetOptions table, const Options& options, Console& console) {
  table.missing = options.usage.missing;
  table.notice = console.notices();
  return options.rows_file == "-" ? read_dataset(std::cin, "standard input", table)
                                  : read_dataset(options.rows_file.value(), table);
}

/// The table is freed on return, which leaves room for the model's text.
std::pair<Model, std::string> fit_and_describe(const FitFlags& own, const Options& options,
                                               Console& console) {
  FitOptions settings = own.resolve();
  settings.threads = options.query.threads;
  settings.notice = console.notices();
  settings.progress = [&](double done) {
    console.progress([&](ProgressBar& bar) { bar.update(0, {.fraction = done}); });
  };
  console.progress([&](ProgressBar& bar) { bar.expect_rows(1); });
  const Dataset data = read_table(own.table, options, console);
  const auto start = std::chrono::steady_clock::now();
  const Fit fitted = fit(data, settings);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return {fitted.model, report::fit_report(data, settings, fitted, time.count(), options.format)};
}

Status run_fit(const FitFlags& own, Options options, Console& console) {
  options.rows_file = own.file;
  if (options.out_file != "-") require_writable("-o", options.out_file.value(), options);
  const auto described = fit_and_describe(own, options, console);
  write_out(options, console, [&](std::ostream& out) { out << to_json(described.first); });
  if (options.out_file != "-") console.print(described.second);
  return Status::answered;
}

}  // namespace

Command fit_command(Flags& flags) {
  const auto own = std::make_shared<FitFlags>();
  flags
      .value("DATA", "", "A CSV file, or - for standard input",
             [own](Flags::Text text) { own->file = text; })
      .required = true;
  declare_columns(flags, own->table);

  flags.group("The model").out_file();
  flags.named("-o,--out").help = "Where to save it";
  flags.named("-o,--out").required = true;
  own->declare(flags);
  flags.format().threads();
  return {
      "fit", "Learn a model from a table",
      "examples/diabetes-all.csv --target progression -o model.json",
      [own](const Options& options, Console& console) { return run_fit(*own, options, console); }};
}

}  // namespace bbxp::cli
