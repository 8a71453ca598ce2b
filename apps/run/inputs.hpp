#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "bbxp/table.hpp"
#include "request/questions.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

/// The model, the domain and the rows that the options name.
class Inputs {
 public:
  Inputs(const Options& options, const NoticeHandler& notice);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Model& model() const { return model_; }
  /// The model before it took any names from a header.
  [[nodiscard]] const Model& model_as_saved() const { return as_saved_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Oracle compile(std::optional<std::size_t> output) const;
  [[nodiscard]] RowReader& reader() { return reader_.value(); }

  /// The next of the rows that --row selects. Throws Error if the table ends before they do.
  std::optional<Record> next_row();
  /// Throws Error, with this cause if there are several.
  Record only_row(const std::string& cause);

  /// The error, with the row's place in its file.
  [[nodiscard]] Error at_row(const Record& record, const Error& error) const;
  /// The model with the row's own offset, if a column holds them.
  [[nodiscard]] Model model_for(const Record& record) const;
  [[nodiscard]] const std::string& expected_score(const Record& record) const;
  /// What a result about the record, or about no row, has to state.
  [[nodiscard]] report::Subject subject(const Model& model, std::optional<std::size_t> output,
                                        const Record* record = nullptr) const;

 private:
  void open_rows(const NoticeHandler& notice);

  const Options& options_;
  Model as_saved_;
  Model model_;
  Domain domain_;
  std::string rows_name_;
  std::optional<RowReader> reader_;
  std::size_t rows_read_ = 0;
  std::size_t span_ = 0;  ///< The first of Options::rows that is not done.
};

/// --output or, for a binary classifier with an output for each class, the second class's.
std::optional<std::size_t> wanted_output(const Inputs& inputs);

/// An oracle for questions about a class, or about a number. Throws Error, once and not for each
/// row, if the flags do not say which number.
Oracle oracle_for(const Inputs& inputs, bool about_class);

/// The oracle with the offset of a model from Inputs::model_for().
Oracle with_offset_of(const Oracle& oracle, const Model& model);

/// Warns if the model may have been trained on an exposure, and none is given.
void note_missing_offset(const Inputs& inputs, const NoticeHandler& notice);

}  // namespace bbxp::cli
