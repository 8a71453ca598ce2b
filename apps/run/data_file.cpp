#include "run/data_file.hpp"

#include <iostream>
#include <utility>

#include "bbxp/table.hpp"

namespace bbxp::cli {

std::vector<Row> read_data(const std::string& file, const Options& options, const Oracle& oracle,
                           const NoticeHandler& notice) {
  const bool is_piped = file == "-";
  if (is_piped && options.rows_file == "-") {
    throw Error("ROWS and --data cannot both be standard input", "Name a file for one of them.");
  }
  const std::string name = is_piped ? "standard input" : file;
  const TableOptions table{.by_position = options.by_position,
                           .no_header = options.no_header,
                           .domain = oracle.options().domain,
                           .notice = notice};
  RowReader reader = is_piped ? RowReader(std::cin, name, oracle.model(), table)
                              : RowReader(file, oracle.model(), table);
  std::vector<Row> rows;
  while (std::optional<Record> record = reader.next()) {
    if (record->all_empty) continue;
    if (record->problem) throw Error(*record->problem);
    rows.push_back(std::move(record->row));
  }
  if (rows.empty()) {
    throw Error({.file = name,
                 .cause = "the table has no data rows",
                 .remedy = "Give --data real rows, such as the training data."});
  }
  return rows;
}

}  // namespace bbxp::cli
