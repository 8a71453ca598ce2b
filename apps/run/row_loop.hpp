#pragma once

#include <functional>
#include <vector>

#include "run/inputs.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

struct RowAnswer {
  report::Entry entry{};
  /// These run one at a time, in row order. Any may be empty.
  std::vector<std::function<void()>> after_printing{};
};

/// Options that heed Ctrl-C and show progress. Answers count from 0, as they are printed.
QueryOptions watched(const Options& options, Console& console, std::size_t answer);

/// Gets a good row, the model with its offset, and options that heed Ctrl-C and show progress.
using RowQuestion = std::function<RowAnswer(const Record&, const Model&, const QueryOptions&)>;

/// Answers the selected rows in parallel, and prints them in order. A row that is bad, or for which
/// the question throws Error, is reported, and makes the status `bad_input`.
Status answer_rows(Inputs& inputs, Console& console, const RowQuestion& question);

/// Answers and prints a question that has no row.
void answer_once(const Options& options, Console& console,
                 const std::function<report::Entry(const QueryOptions&)>& question);

}  // namespace bbxp::cli
