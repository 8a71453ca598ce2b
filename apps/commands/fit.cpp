#include "bbxp/fit.hpp"

#include <fmt/format.h>

#include <chrono>
#include <iostream>
#include <map>
#include <memory>

#include "commands/commands.hpp"
#include "flag_values.hpp"
#include "out_file.hpp"
#include "report/fit.hpp"

namespace bbxp::cli {
namespace {

using Learner = FitOptions::Learner;

struct FitFlags {
  std::string file{};
  DatasetOptions table{};
  FitOptions fit{};
  bool cross_validates = false;
  /// The flags that were given and that only one learner has, with that learner.
  std::map<std::string, Learner> special{};
};

FitOptions checked_options(const FitFlags& own) {
  FitOptions options = own.fit;
  for (const auto& [flag, learner] : own.special) {
    if (learner == options.learner) continue;
    throw Error(
        fmt::format("{} is for --learner {}", flag, learner == Learner::tree ? "tree" : "boosting"),
        learner == Learner::tree ? "Add that, or leave it out." : "Leave it out.");
  }
  if (own.special.contains("--validation") && options.early_stopping == 0) {
    throw Error("--validation is the share of rows for early stopping", "Add --early-stopping N.");
  }
  if (!own.special.contains("--folds")) {
    options.folds = own.cross_validates ? 10 : 0;
  } else if (!own.cross_validates) {
    throw Error("--folds is for cross-validation", "Add --alpha cv.");
  } else if (options.folds == 0) {
    throw Error("--folds must be at least 2");
  }
  return options;
}

Dataset read_table(DatasetOptions table, const Options& options, Console& console) {
  table.missing = options.usage.missing;
  table.notice = console.notices();
  return options.rows_file == "-" ? read_dataset(std::cin, "standard input", table)
                                  : read_dataset(options.rows_file.value(), table);
}

/// The table is freed on return, which leaves room for the model's text.
std::pair<Model, std::string> fit_and_describe(const FitFlags& own, const Options& options,
                                               Console& console) {
  FitOptions settings = checked_options(own);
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
  // A mistyped folder should not cost a long fit.
  const auto folder = std::filesystem::path(options.out_file.value()).parent_path();
  if (std::error_code code; !folder.empty() && !is_directory(folder, code)) {
    throw Error(
        {*options.out_file, "", "cannot write it, as there is no such folder", "Check the path."});
  }
  const auto described = fit_and_describe(own, options, console);
  write_out(options, console, [&](std::ostream& out) { out << to_json(described.first); });
  if (options.out_file != "-") console.print(described.second);
  return Status::answered;
}

template <class Field>
Flag& count_flag(Flags& flags, Flags::Text name, Flags::Text help, Field& field) {
  return flags.value(name, "N", help, [&field](Flags::Text text) { field = read_count(text); });
}

Flag& number_flag(Flags& flags, Flags::Text name, Flags::Text help, double& field) {
  return flags.value(name, "X", help,
                     [&field](Flags::Text text) { field = read_non_negative(text); });
}

void only_for(Learner learner, FitFlags& own, Flag& flag) {
  flag.read = [learner, &own, name = flag.name, read = flag.read](Flags::Text text) {
    own.special[name] = learner;
    read(text);
  };
}

void declare_table_flags(Flags& flags, DatasetOptions& table) {
  using Task = DatasetOptions::Task;
  flags.group("Columns, by name or by number from 1");
  flags
      .value("--target", "COLUMN", "What to predict",
             [&table](Flags::Text text) { table.target = text; })
      .required = true;
  flags.choice<Task>("--task",
                     {{"regression", Task::regression}, {"classification", Task::classification}},
                     "Default: inferred from the target", table.task);
  flags.list("--ignore", "COLUMN", "Leave this column out", table.ignore);
  flags.list("--numerical", "COLUMN", "It holds numbers", table.numerical);
  flags.list("--categorical", "COLUMN", "It holds labels, even if they are numbers",
             table.categorical);
  flags.list("--boolean", "COLUMN", "It holds only 0 and 1, or false and true", table.boolean);
  flags.flag("--no-header", table.no_header, "The file has no header");
  flags.missing();
}

void declare_tree_flags(Flags& flags, FitFlags& own) {
  using Criterion = FitOptions::Criterion;
  const auto add = [&](Flag& flag) { only_for(Learner::tree, own, flag); };
  flags.group("One tree");
  add(flags.choice<Criterion>("--criterion",
                              {{"squared-error", Criterion::squared_error},
                               {"gini", Criterion::gini},
                               {"entropy", Criterion::entropy}},
                              "Default: squared-error, or gini for classes", own.fit.criterion));
  add(flags.value("--alpha", "X|cv", "Prune at this cost of a leaf, or by cross-validation",
                  [&own](Flags::Text text) {
                    own.cross_validates = text == "cv";
                    if (!own.cross_validates) own.fit.alpha = read_non_negative(text);
                  }));
  add(count_flag(flags, "--folds", "For --alpha cv (default: 10)", own.fit.folds));
  add(flags.flag("--pruning-path", own.fit.pruning_path, "List the best tree for every alpha"));
  Flag& surrogates = flags.value(
      "--surrogates", "[N]", "Route missing values by up to N other splits (default: 2)",
      [&own](Flags::Text text) { own.fit.surrogates = text.empty() ? 2 : read_count(text); });
  surrogates.value = Flag::Value::optional;
  add(surrogates);
}

void declare_boosting_flags(Flags& flags, FitFlags& own) {
  FitOptions& fit = own.fit;
  const auto add = [&](Flag& flag) { only_for(Learner::boosting, own, flag); };
  flags.group("Boosting");
  add(count_flag(flags, "--rounds", "Each adds a tree for each output (default: 100)", fit.rounds));
  add(number_flag(flags, "--learning-rate", "Default: 0.1", fit.learning_rate));
  add(count_flag(flags, "--max-leaves", "Of each tree (default: 31)", fit.max_leaves));
  add(number_flag(flags, "--subsample", "The share of rows for each round (default: 1)",
                  fit.subsample));
  add(count_flag(flags, "--early-stopping", "Stop after N rounds with no gain in validation",
                 fit.early_stopping));
  add(number_flag(flags, "--validation", "The share of rows for that (default: 0.1)",
                  fit.validation));
}

}  // namespace

Command fit_command(Flags& flags) {
  const auto own = std::make_shared<FitFlags>();
  FitOptions& fit = own->fit;
  flags
      .value("DATA", "", "A CSV file, or - for standard input",
             [own](Flags::Text text) { own->file = text; })
      .required = true;
  declare_table_flags(flags, own->table);

  flags.group("The model").out_file();
  flags.named("-o,--out").help = "Where to save it";
  flags.named("-o,--out").required = true;
  flags.choice<Learner>("--learner", {{"boosting", Learner::boosting}, {"tree", Learner::tree}},
                        "Default: boosting", fit.learner);
  count_flag(flags, "--max-depth", "Default: no limit", fit.max_depth);
  count_flag(flags, "--min-split", "The fewest rows that are split (default: 2)", fit.min_split);
  count_flag(flags, "--min-leaf", "The fewest rows in a leaf (default: 1; boosting: up to 20)",
             fit.min_leaf);
  number_flag(flags, "--min-improvement", "The least that a split must gain (default: 0)",
              fit.min_improvement);
  declare_tree_flags(flags, *own);
  declare_boosting_flags(flags, *own);

  flags.group("The held-out error");
  number_flag(flags, "--holdout", "The share of rows to test on; 0 for none (default: 0.2)",
              fit.holdout);
  flags
      .value("--no-refit", "", "Save the model that did not see them",
             [&fit](Flags::Text) { fit.refit = false; })
      .value = Flag::Value::none;
  flags.format().threads();
  count_flag(flags, "--seed", "Of the random choices (default: 0)", fit.seed);
  return {
      "fit", "Learn a model from a table",
      "examples/diabetes-all.csv --target progression -o model.json",
      [own](const Options& options, Console& console) { return run_fit(*own, options, console); }};
}

}  // namespace bbxp::cli
