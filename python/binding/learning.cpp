// Learning a model from columns or from a file.

#include "answers/learning.hpp"
#include "bbxp/fit.hpp"
#include "binding.hpp"
#include "learn/kinds.hpp"
#include "learn/warnings.hpp"
#include "text/quoting.hpp"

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
    if (const std::string doubt = learn::warning_about_feature(added); !doubt.empty())
      watch.notice()(cite(added.feature.name) + ' ' + doubt);
    learn::reserve_code(added, missing);
  }
  return data;
}

Dataset dataset_in(const std::filesystem::path& file, const Words& words, Watch& watch) {
  DatasetOptions table = request_of("fit", words).table;
  table.notice = watch.notice();
  return read_dataset(file, table);
}

std::pair<Model, Answer> fit_dataset(const Dataset& data, const Words& words, Watch& watch) {
  FitOptions options = front::fit_options(request_of("fit", words));
  options.cancel = &watch.cancelled;
  const Inputs none;
  PythonHost host(none, watch);
  return front::learn_model(data, options, host);
}

}  // namespace

void bind_fit(nb::module_& module) {
  nb::class_<Dataset>(module, "Dataset").def("fit", fit_dataset, WithoutGil());
  module.def("dataset", dataset_of, WithoutGil(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg());
  module.def("read_dataset", dataset_in, WithoutGil());
}

}  // namespace bbxp::python
