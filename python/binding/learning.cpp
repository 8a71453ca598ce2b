// Learning a model from columns or from a file.

#include <chrono>

#include "bbxp/fit.hpp"
#include "binding.hpp"
#include "flag_values.hpp"
#include "learn/doubts.hpp"
#include "learn/kinds.hpp"
#include "report/fit.hpp"

namespace bbxp::python {
namespace {

using Values = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
/// The name, the kind (none for numbers that are to show theirs), the labels, their type and the
/// values.
using Column = std::tuple<std::string, std::string, std::vector<std::string>, std::string, Values>;

DataColumn data_column(const Column& column) {
  const auto& [name, kind, labels, type, values] = column;
  Feature feature{.name = name, .labels = labels};
  if (kind == "boolean") feature.kind = Feature::Kind::boolean;
  if (kind == "categorical") {
    feature.kind = Feature::Kind::categorical;
    feature.unseen = Feature::Unseen::missing;
  }
  if (type != "text")
    feature.label_type = type == "number" ? LabelType::number : LabelType::boolean;
  return {std::move(feature), {values.data(), values.data() + values.size()}};
}

Dataset dataset_of(const std::vector<Column>& columns, const Column& target,
                   std::optional<double> missing, Watch& watch) {
  const auto is_open = [](const Column& column) { return std::get<1>(column).empty(); };
  Dataset data{.target = data_column(target), .missing = missing};
  if (is_open(target) && learn::holds_two_classes(data.target))
    learn::make_categorical(data.target);
  for (const Column& column : columns) {
    DataColumn& added = data.columns.emplace_back(data_column(column));
    if (is_open(column) && learn::holds_flags(added.values))
      added.feature.kind = Feature::Kind::boolean;
    if (const std::string doubt = learn::doubt_about_feature(added); !doubt.empty())
      watch.notice()(cite(added.feature.name) + ' ' + doubt);
    learn::reserve_code(added, missing);
  }
  return data;
}

Dataset dataset_in(const std::filesystem::path& file, const Words& words, Watch& watch) {
  using Task = DatasetOptions::Task;
  cli::Options options;
  DatasetOptions table{.notice = watch.notice()};
  cli::Flags flags(options);
  flags.value("--target", "", "", [&](cli::Flags::Text text) { table.target = text; });
  flags.choice<Task>("--task",
                     {{"regression", Task::regression}, {"classification", Task::classification}},
                     "", table.task);
  flags.list("--ignore", "", "", table.ignore);
  flags.list("--numerical", "", "", table.numerical);
  flags.list("--categorical", "", "", table.categorical);
  flags.list("--boolean", "", "", table.boolean);
  read_words(words, flags.missing());
  table.missing = options.usage.missing;
  return read_dataset(file, table);
}

FitOptions fit_options(const Words& words) {
  using Learner = FitOptions::Learner;
  using Criterion = FitOptions::Criterion;
  cli::Options options;
  FitOptions fit;
  cli::Flags flags(options);
  const auto count = [&](const std::string& name, auto& field) {
    flags.value(name, "", "", [&](cli::Flags::Text text) { field = cli::read_count(text); });
  };
  const auto number = [&](const std::string& name, double& field) {
    flags.value(name, "", "", [&](cli::Flags::Text text) { field = cli::read_non_negative(text); });
  };
  flags.choice<Learner>("--learner", {{"boosting", Learner::boosting}, {"tree", Learner::tree}}, "",
                        fit.learner);
  flags.choice<Criterion>("--criterion",
                          {{"squared-error", Criterion::squared_error},
                           {"gini", Criterion::gini},
                           {"entropy", Criterion::entropy}},
                          "", fit.criterion);
  count("--max-depth", fit.max_depth);
  count("--min-split", fit.min_split);
  count("--min-leaf", fit.min_leaf);
  number("--min-improvement", fit.min_improvement);
  number("--alpha", fit.alpha);
  count("--folds", fit.folds);
  flags.flag("--pruning-path", fit.pruning_path, "");
  count("--surrogates", fit.surrogates);
  count("--rounds", fit.rounds);
  number("--learning-rate", fit.learning_rate);
  count("--max-leaves", fit.max_leaves);
  number("--subsample", fit.subsample);
  count("--early-stopping", fit.early_stopping);
  number("--validation", fit.validation);
  number("--holdout", fit.holdout);
  flags.value("--no-refit", "", "", [&](cli::Flags::Text) { fit.refit = false; });
  count("--seed", fit.seed);
  read_words(words, flags.threads());
  fit.threads = options.query.threads;
  return fit;
}

std::pair<Model, Answer> fit_dataset(const Dataset& data, const Words& words, Watch& watch) {
  FitOptions options = fit_options(words);
  options.cancel = &watch.cancelled;
  options.progress = [&](double done) { watch.fraction = done; };
  options.notice = watch.notice();
  const auto start = std::chrono::steady_clock::now();
  const Fit fitted = fit(data, options);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  // Written now, so that the answer need not hold the data.
  const auto written = [&](report::Format format) {
    return report::fit_report(data, options, fitted, time.count(), format);
  };
  return {fitted.model,
          written_answer(written(report::Format::json), written(report::Format::text))};
}

}  // namespace

void bind_fit(nb::module_& module) {
  nb::class_<Dataset>(module, "Dataset").def("fit", fit_dataset, WithoutGil());
  module.def("dataset", dataset_of, WithoutGil(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg());
  module.def("read_dataset", dataset_in, WithoutGil());
}

}  // namespace bbxp::python
