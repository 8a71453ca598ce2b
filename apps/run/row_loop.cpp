#include "run/row_loop.hpp"

#include <utility>

#include "bbxp/batch.hpp"
#include "request/limits.hpp"

namespace bbxp::cli {
namespace {

struct Task {
  Console::Hold hold;
  std::size_t number = 0;
  Record record{};
  RowAnswer answer{};
  std::optional<Error> error{};
};

void announce_rows(const Options& options, ProgressBar& bar) {
  if (options.rows.empty()) return bar.expect_file(options.rows_file.value());
  std::size_t count = 0;
  for (const RowSpan& span : options.rows) count += span.last - span.first + 1;
  bar.expect_rows(count);
}

}  // namespace

QueryOptions watched(const Options& options, Console& console, std::size_t answer) {
  QueryOptions query = limits_of_search(options);
  query.cancel = &Console::stop();
  query.progress = [&console, answer](const Progress& progress) {
    console.progress([&](ProgressBar& bar) { bar.update(answer, progress); });
  };
  return query;
}

Status answer_rows(Inputs& inputs, Console& console, const RowQuestion& question) {
  const Options& options = inputs.options();
  console.progress([&](ProgressBar& bar) { announce_rows(options, bar); });

  std::size_t begun = 0;
  const auto next = [&]() -> std::optional<Task> {
    if (Console::stop()) return {};
    std::optional<Record> record = inputs.next_row();
    // Ctrl-C also ends the program that feeds our input, perhaps in the middle of a line.
    if (!record || Console::stop()) return {};
    return Task{Console::Hold(console), begun++, std::move(*record)};
  };

  const auto answer = [&](Task& task) {
    const Record& record = task.record;
    try {
      if (record.problem) {
        task.error.emplace(*record.problem);
      } else {
        task.answer =
            question(record, inputs.model_for(record), watched(options, console, task.number));
      }
    } catch (const Error& error) {
      task.error = inputs.at_row(record, error);
    }
    return std::move(task);
  };

  Status status = Status::answered;
  bool is_first = true;
  const auto deliver = [&](Task task) {
    console.progress([&](ProgressBar& bar) { bar.finish_answer(task.record.line); });
    if (task.error) {
      console.error(task.error->what());
      status = Status::bad_input;
      return;
    }
    report::Entry& entry = task.answer.entry;
    console.print(
        entry.body.insert(0, std::exchange(is_first, false) ? entry.heading : entry.separator));
    for (const auto& step : task.answer.after_printing) {
      if (step) step();
    }
  };

  answer_in_order(options.query.threads, next, answer, deliver);
  if (begun == 0 && !Console::stop()) console.notice("the table has no data rows");
  return status;
}

void answer_once(const Options& options, Console& console,
                 const std::function<report::Entry(const QueryOptions&)>& question) {
  const Console::Hold hold(console);
  console.progress([](ProgressBar& bar) { bar.expect_rows(1); });
  const report::Entry entry = question(watched(options, console, 0));
  console.print(entry.heading + entry.body);
}

}  // namespace bbxp::cli
