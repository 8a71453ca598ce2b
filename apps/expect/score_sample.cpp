#include "expect/score_sample.hpp"

#include <algorithm>

#include "queries/typed.hpp"

namespace bbxp::cli {
namespace {

Model scorer_of(const Inputs& inputs, const Scoring& scoring, const Record& record) {
  Usage usage = inputs.model_for(record).usage();
  if (scoring.change) scoring.change(usage, record);
  return (scoring.model ? *scoring.model : inputs.model()).with_usage(usage);
}

}  // namespace

std::optional<double> Scoring::number_of(const Prediction& prediction) const {
  const std::vector<double>& numbers = margin ? prediction.margins : prediction.values;
  if (!output || *output >= numbers.size()) return {};
  return numbers[*output];
}

bool Scoring::agrees(const Model& scorer, const Prediction& prediction,
                     const std::string& expected) const {
  const std::optional<double> ours = number_of(prediction);
  const std::optional<Score> score = Score::read(expected);
  if (ours && score && score->matches(*ours, slack)) return true;
  return scorer.is_classifier() && !margin &&
         find_class(scorer.ensemble().classes, expected) == prediction.class_index;
}

bool ScoreSample::fits(const Scoring& scoring, const Record& record) const {
  try {
    const Model scorer = scorer_of(inputs, scoring, record);
    return scoring.agrees(scorer, scorer.predict(record.row), inputs.expected_score(record));
  } catch (const Error&) {
    return false;
  }
}

bool ScoreSample::fits(const Scoring& scoring) const {
  return std::ranges::all_of(records, [&](const Record& record) { return fits(scoring, record); });
}

std::vector<ScoreSample::Point> ScoreSample::points(const Scoring& scoring) const {
  std::vector<Point> all;
  for (const Record& record : records) {
    const auto ours = scoring.number_of(scorer_of(inputs, scoring, record).predict(record.row));
    const auto score = Score::read(inputs.expected_score(record));
    if (!ours || !score) return {};
    all.push_back({*ours, *score});
  }
  return all;
}

}  // namespace bbxp::cli
