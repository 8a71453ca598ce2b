#include <fmt/format.h>

#include "commands/commands.hpp"
#include "expect/mismatch.hpp"
#include "notation/layout.hpp"
#include "notation/wording.hpp"
#include "report/prediction.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::cli {
namespace {

/// Compares predictions with the user's scores, and keeps a few rows of each outcome.
class ScoreCheck {
 public:
  explicit ScoreCheck(const Inputs& inputs) : inputs_(inputs) {
    const Model& model = inputs.model();
    scoring_ = {model.outputs() == 1 ? 0 : output_for(inputs.request(), model),
                inputs.request().margin};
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
    const std::string column = cite(*inputs_.request().expect_column);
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

}  // namespace

Status run_predict(Run& run, CommandHost& host) {
  const Request& request = run.request;
  Console& console = host.console;
  const Inputs& inputs = host.inputs();
  std::optional<ScoreCheck> comparison;
  if (request.expect_column) comparison.emplace(inputs);
  std::optional<Oracle> domain_keeper;
  if (request.domain_file) domain_keeper = inputs.compile({});
  const std::string domain = request.domain_file.value_or("");

  const Status status = run.for_each_row([&](const InputRow& row, const QueryOptions&) {
    const Model model = inputs.model_for(row);
    Prediction prediction = model.predict(row.row);
    // Throws for a row outside the domain.
    if (domain_keeper) std::ignore = domain_keeper->keep(row.row, {});
    const report::Subject subject = with_row({model, domain, request.output, request.margin}, row);
    Reply reply{fixed_answer(report::prediction(request.format, subject, prediction))};
    if (comparison) {
      reply.afterwards.emplace_back([&comparison, row, prediction = std::move(prediction)] {
        comparison->add(row, prediction);
      });
    }
    return reply;
  });
  if (!comparison || Console::stop()) return status;
  return std::max(status, comparison->conclude(console));
}

}  // namespace bbxp::cli
