#include "run/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "bbxp/domain_file.hpp"
#include "model/usage.hpp"
#include "notation/layout.hpp"
#include "queries/outputs.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::cli {
namespace {

Model load(const Options& options, const NoticeHandler& notice) {
  LoadOptions load = options.load;
  load.notice = notice;
  Model model = load_model(options.model_file, load).with_usage(options.usage);
  for (const Feature& feature : model.features()) {
    const auto loss = lost_label(feature, model.usage().missing.value_or(-1));
    if (loss && notice) notice(*loss + ". As in XGBoost, that label then reads as missing.");
  }
  if (options.output >= model.outputs()) {
    throw Error(fmt::format("there is no --output {}: the model has {}, counted from 0",
                            *options.output, report::counted(model.outputs(), "output")));
  }
  return model;
}

void refuse_flags_for_rows(const Options& options) {
  if (options.offset_column) {
    throw Error(fmt::format("--offset {} names a column, and there are no rows",
                            cite(*options.offset_column)),
                "Give the offset as a number.");
  }
  const auto refuse = [](bool is_given, std::string_view flag) {
    if (is_given)
      throw Error(fmt::format("{} needs a file of rows", flag), "Name it after the model.");
  };
  refuse(!options.keep.empty(), "--keep");
  refuse(!options.free.empty(), "--free");
  refuse(!options.rows.empty(), "--row");
  refuse(options.id_column.has_value(), "--id");
  refuse(options.by_position && !options.names_file, "--by-position");
  refuse(options.no_header, "--no-header");
  refuse(options.target.needs_row(), "an interval around a row's prediction");
}

}  // namespace

Inputs::Inputs(const Options& options, const NoticeHandler& notice)
    : options_(options), as_saved_(load(options, notice)), model_(as_saved_) {
  if (options.domain_file) domain_ = load_domain(*options.domain_file, model_);
  if (options.rows_file) {
    open_rows(notice);
  } else {
    refuse_flags_for_rows(options);
    if (options.names_file) {
      const TableOptions table{
          .by_position = options.by_position, .domain = domain_, .notice = notice};
      model_ = RowReader(*options.names_file, model_, table).model();
    }
  }
  if (!model_.has_names() && !domain_.columns.empty()) model_ = model_.with_names(domain_.columns);
}

void Inputs::open_rows(const NoticeHandler& notice) {
  TableOptions table{.by_position = options_.by_position,
                     .no_header = options_.no_header,
                     .domain = domain_,
                     .notice = notice};
  // The id comes first, the expected score last, and the offset between them.
  if (options_.id_column) table.carry.push_back(*options_.id_column);
  for (const auto& column : {options_.offset_column, options_.expect_column}) {
    if (column) table.carry_numbers.push_back(*column);
  }
  if (options_.rows_file == "-") {
    rows_name_ = "standard input";
    reader_.emplace(std::cin, rows_name_, model_, table);
  } else {
    rows_name_ = *options_.rows_file;
    reader_.emplace(rows_name_, model_, table);
  }
  model_ = reader_->model();
}

Oracle Inputs::compile(std::optional<std::size_t> output) const {
  return Oracle(model_, {.domain = domain_, .output = output, .margin = options_.margin});
}

std::optional<Record> Inputs::next_row() {
  const std::vector<RowSpan>& spans = options_.rows;
  if (spans.empty()) return reader_->next();
  while (span_ < spans.size()) {
    std::optional<Record> record = reader_->next();
    if (!record) {
      throw Error({.file = rows_name_,
                   .cause = fmt::format("there is no row {}: it has {}, counted from 0",
                                        std::max(spans[span_].first, rows_read_),
                                        report::counted(rows_read_, "data row"))});
    }
    ++rows_read_;
    if (record->index < spans[span_].first) continue;
    if (record->index == spans[span_].last) ++span_;
    return record;
  }
  return {};
}

Record Inputs::only_row(const std::string& cause) {
  const std::optional<Record> record = next_row();
  if (!record) throw Error("the table has no data rows");
  if (next_row()) throw Error(cause, "Choose it with --row N.");
  if (record->problem) throw Error(*record->problem);
  return *record;
}

Error Inputs::at_row(const Record& record, const Error& error) const {
  Problem problem = error.problem();
  problem.file = rows_name_;
  problem.place = fmt::format("line {} (row {})", record.line, record.index);
  return Error(problem);
}

Model Inputs::model_for(const Record& record) const {
  if (!options_.offset_column) return model_;
  const std::string& cell = record.carried.at(options_.id_column ? 1 : 0);
  Usage usage = model_.usage();
  usage.offset = parse_number(cell);
  if (!usage.offset) {
    throw Error(fmt::format("the offset in column {} is {}, which is not a number",
                            cite(*options_.offset_column), cite(cell)));
  }
  return model_.with_usage(usage);
}

const std::string& Inputs::expected_score(const Record& record) const {
  return record.carried.back();
}

report::Subject Inputs::subject(const Model& model, std::optional<std::size_t> output,
                                const Record* record) const {
  report::Subject subject{.model = model, .output = output, .margin = options_.margin};
  if (options_.domain_file) subject.domain = *options_.domain_file;
  if (record) {
    subject.index = record->index;
    subject.row = record->row;
    subject.booleans = record->booleans;
    if (options_.id_column) subject.id = record->carried.front();
  }
  return subject;
}

std::optional<std::size_t> wanted_output(const Inputs& inputs) {
  const Model& model = inputs.model();
  if (!inputs.options().output && model.is_classifier() && model.outputs() == 2) return 1;
  return inputs.options().output;
}

Oracle oracle_for(const Inputs& inputs, bool about_class) {
  if (about_class) {
    if (inputs.options().output && inputs.model().outputs() > 1) {
      throw Error("--output does not apply to a question about the class",
                  "Leave it out, or give an interval for that output.");
    }
    return inputs.compile({});
  }
  Oracle oracle = inputs.compile(wanted_output(inputs));
  chosen_output(oracle);  // Throws if there is none.
  return oracle;
}

Oracle with_offset_of(const Oracle& oracle, const Model& model) {
  const std::optional<double>& offset = model.usage().offset;
  return offset == oracle.model().usage().offset ? oracle : oracle.with_offset(offset.value());
}

void note_missing_offset(const Inputs& inputs, const NoticeHandler& notice) {
  const bool has_offset = inputs.options().usage.offset || inputs.options().offset_column;
  if (has_offset || inputs.model().ensemble().link.function != Link::Function::exp) return;
  notice(
      "this model has a log link, and its file cannot say whether it was trained on top of an "
      "offset, such as log(exposure). If it was, give it with --offset COLUMN or --offset NUMBER.");
}

}  // namespace bbxp::cli
