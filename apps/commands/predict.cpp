#include <fmt/format.h>

#include "commands/commands.hpp"
#include "expect/mismatch.hpp"
#include "notation/layout.hpp"
#include "notation/wording.hpp"
#include "report/prediction.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::cli {
namespace {

/// Compares predictions with the user's scores, and keeps a few rows of each outcome.
class ScoreCheck {
 public:
  explicit ScoreCheck(const Inputs& inputs) : inputs_(inputs) {
    const Model& model = inputs.model();
    scoring_ = {model.outputs() == 1 ? 0 : wanted_output(inputs), inputs.options().margin};
    if (!scoring_.output && !model.is_classifier()) {
      throw Error(
          fmt::format("--expect compares one output, and the model has {}", model.outputs()),
          "Choose it with --output.");
    }
  }

  void add(const Record& record, const Prediction& prediction) {
    const Model& model = inputs_.model();
    const std::string& expected = inputs_.expected_score(record);
    std::size_t& count = scoring_.agrees(model, prediction, expected) ? matches_ : mismatches_;
    if (++count <= sampled) sample_.push_back(record);
    if (mismatches_ == 0 || !first_mismatch_.empty()) return;
    const std::optional<double> ours = scoring_.number_of(prediction);
    first_mismatch_ =
        fmt::format("row {} has {}, and we predict {}", record.index, cite(expected),
                    ours ? shortest(*ours)
                         : "class " + report::class_name(model, prediction.class_index.value()));
  }

  Status conclude(Console& console) const {
    const std::string column = cite(*inputs_.options().expect_column);
    const std::string rows = report::counted(matches_ + mismatches_, "row");
    if (mismatches_ == 0) {
      if (matches_ == 0) throw Error("there is no row to compare with column " + column);
      console.notice(fmt::format("the predictions match column {} in {}", column, rows));
      return Status::answered;
    }
    console.error(fmt::format("the scores in column {} differ from ours in {} of {}: {}", column,
                              mismatches_, rows, first_mismatch_));
    console.notice(likely_cause({inputs_, sample_}, scoring_));
    return Status::no;
  }

 private:
  static constexpr std::size_t sampled = 50;

  const Inputs& inputs_;
  Scoring scoring_;
  std::size_t matches_ = 0;
  std::size_t mismatches_ = 0;
  std::string first_mismatch_;
  std::vector<Record> sample_;
};

Status run_predict(const Options& options, Console& console) {
  Inputs inputs(options, console.notices());
  note_missing_offset(inputs, console.notices());
  std::optional<ScoreCheck> comparison;
  if (options.expect_column) comparison.emplace(inputs);
  std::optional<Oracle> domain_keeper;
  if (options.domain_file) domain_keeper = inputs.compile({});

  const Status status = answer_rows(
      inputs, console, [&](const Record& record, const Model& model, const QueryOptions&) {
        Prediction prediction = model.predict(record.row);
        // Throws for a row outside the domain.
        if (domain_keeper) std::ignore = domain_keeper->keep(record.row, {});
        RowAnswer answer{report::prediction(
            options.format, inputs.subject(model, options.output, &record), prediction)};
        if (comparison) {
          answer.after_printing.emplace_back(
              [&comparison, record, prediction = std::move(prediction)] {
                comparison->add(record, prediction);
              });
        }
        return answer;
      });
  if (!comparison || Console::stop()) return status;
  return std::max(status, comparison->conclude(console));
}

}  // namespace

Command predict_command(Flags& flags) {
  flags.model().rows(true).expect().usage().format().threads();
  return {"predict", "Predict rows as the model's own framework does",
          "examples/diabetes.json examples/diabetes.csv --row 0-4", run_predict};
}

}  // namespace bbxp::cli
