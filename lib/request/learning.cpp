#include "request/learning.hpp"

#include <fmt/format.h>

#include "request/flag_values.hpp"

namespace bbxp::request {
namespace {

using Learner = FitOptions::Learner;

template <class Field>
Flag& count_flag(Flags& flags, Flags::Text name, Flags::Text help, Field& field) {
  return flags.value(name, "N", help, [&field](Flags::Text text) { field = read_count(text); });
}

Flag& number_flag(Flags& flags, Flags::Text name, Flags::Text help, double& field) {
  return flags.value(name, "X", help,
                     [&field](Flags::Text text) { field = read_non_negative(text); });
}

void only_for(Learner learner, LearnerFlags& own, Flag& flag) {
  flag.read = [learner, &own, name = flag.name, read = flag.read](Flags::Text text) {
    own.special[name] = learner;
    read(text);
  };
}

void declare_tree_flags(Flags& flags, LearnerFlags& own) {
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

void declare_boosting_flags(Flags& flags, LearnerFlags& own) {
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

void declare_columns(Flags& flags, DatasetOptions& table) {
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

void LearnerFlags::declare(Flags& flags) {
  flags.choice<Learner>("--learner", {{"boosting", Learner::boosting}, {"tree", Learner::tree}},
                        "Default: boosting", fit.learner);
  count_flag(flags, "--max-depth", "Default: no limit", fit.max_depth);
  count_flag(flags, "--min-split", "The fewest rows that are split (default: 2)", fit.min_split);
  count_flag(flags, "--min-leaf", "The fewest rows in a leaf (default: 1; boosting: up to 20)",
             fit.min_leaf);
  number_flag(flags, "--min-improvement", "The least that a split must gain (default: 0)",
              fit.min_improvement);
  count_flag(flags, "--seed", "Of the random choices (default: 0)", fit.seed);
  declare_tree_flags(flags, *this);
  declare_boosting_flags(flags, *this);

  flags.group("The held-out error");
  number_flag(flags, "--holdout", "The share of rows to test on; 0 for none (default: 0.2)",
              fit.holdout);
  flags
      .value("--no-refit", "", "Save the model that did not see them",
             [this](Flags::Text) { fit.refit = false; })
      .value = Flag::Value::none;
}

FitOptions LearnerFlags::resolve() const {
  FitOptions options = fit;
  for (const auto& [flag, learner] : special) {
    if (learner == options.learner) continue;
    throw Error(
        fmt::format("{} is for --learner {}", flag, learner == Learner::tree ? "tree" : "boosting"),
        learner == Learner::tree ? "Add that, or leave it out." : "Leave it out.");
  }
  if (special.contains("--validation") && options.early_stopping == 0) {
    throw Error("--validation is the share of rows for early stopping", "Add --early-stopping N.");
  }
  if (!special.contains("--folds")) {
    options.folds = cross_validates ? 10 : 0;
  } else if (!cross_validates) {
    throw Error("--folds is for cross-validation", "Add --alpha cv.");
  } else if (options.folds == 0) {
    throw Error("--folds must be at least 2");
  }
  return options;
}

}  // namespace bbxp::request
