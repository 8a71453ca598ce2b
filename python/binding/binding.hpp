#pragma once

// What the parts of the module bbxp._core share. _core.pyi is its face to the package.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "bbxp/page.hpp"
#include "notation/subject.hpp"
#include "request/flags.hpp"

namespace bbxp::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Matrix = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

inline RowView row_of(const Matrix& rows, std::size_t index) {
  return {rows.data() + index * rows.shape(1), rows.shape(1)};
}
std::vector<Row> rows_of(const Matrix& rows);
/// A NumPy array of rows that are `width` wide.
nb::object to_array(std::vector<double> values, std::size_t height, std::size_t width);

/// Seeded rows that reach the thresholds, categories and missing values of a model.
nb::object probe_rows(const Model& model, std::size_t count);

/// Flags of the command, each with its text.
using Words = std::vector<std::pair<std::string, std::string>>;
/// Reads them as the command does.
void read_words(const Words& words, request::Flags& flags);
/// From the words on loading and using a model.
request::Options model_options(const Words& words);

/// The link between work, which never takes the GIL, and the Python thread that waits for it.
struct Watch {
  std::atomic<bool> cancelled = false;
  std::atomic<std::size_t> done = 0;
  std::atomic<double> fraction = 0;  ///< Of the oldest item that is not done.
  std::mutex mutex;
  std::vector<std::string> notices;

  NoticeHandler notice();
  QueryOptions watched(QueryOptions query, std::size_t item = 0);
};

/// An oracle, with the name that results give its domain.
struct Compiled {
  Oracle oracle;
  std::string domain_name{};

  [[nodiscard]] report::Subject subject() const {
    return {oracle.model(), domain_name, oracle.options().output, oracle.options().margin};
  }
};

/// A result. It is written out only when Python asks.
struct Answer {
  std::function<report::Entry(report::Format)> write{};
  std::optional<Term> term{};
  std::function<PageSection()> section{};  ///< Of an explanation,
  std::shared_ptr<const Preferences> preferences{};
  std::string error{};  ///< or, for a row with no result, the cause.
};

/// An answer that holds nothing but its two forms.
Answer written_answer(std::string json, std::string text);

void bind_models(nb::module_& module);
void bind_oracles(nb::module_& module);
void bind_queries(nb::module_& module);
void bind_comparisons(nb::module_& module);
void bind_records(nb::module_& module);
void bind_certificates(nb::module_& module);
void bind_fit(nb::module_& module);

}  // namespace bbxp::python
