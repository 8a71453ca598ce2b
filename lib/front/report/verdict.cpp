#include "report/verdict.hpp"

#include <fmt/format.h>

#include <array>

#include "notation/csv_line.hpp"
#include "notation/json_line.hpp"
#include "notation/witness_text.hpp"
#include "notation/wording.hpp"

namespace bbxp::report {
namespace {

Entry plain_verdict_text(const Subject& subject, const Oracle& oracle, const Verdict& verdict) {
  const Target& target = verdict.target;
  const auto* interval = std::get_if<Interval>(&target);
  const std::string what = interval ? quantity(subject) : "class";
  const std::string where = interval ? exactly_within(*interval)
                                     : class_name(subject.model, std::get<Class>(target).index);
  const std::string rows = under_term(subject, oracle, verdict.term);
  if (!verdict.holds) {
    return paragraphs(fmt::format("Undecided: it is not known whether the {} is {} {}{}.\n", what,
                                  where, rows, why_stopped(verdict.stop)),
                      subject);
  }
  if (*verdict.holds)
    return paragraphs(fmt::format("Yes: the {} is {} {}", what, where, rows), subject);

  const Row& row = verdict.witness.value();
  std::string result;
  if (interval) {
    const double value = oracle.predict(row);
    result = Digits{interval->lo, value, interval->hi}.nearest(value);
  } else {
    result = class_with_score(subject, row);
  }
  std::string text = fmt::format("No: the {} is not always {}", what, where);
  text += verdict.term.empty() ? ".\n" : " under " + conditions(subject, oracle, verdict.term);
  text += fmt::format("Here is a row for which it is {}:\n\n", result);
  const std::array witnesses{ShownWitness{"Value", "", row}};
  return paragraphs(text + witness_text(oracle, witnesses), subject);
}

Entry verdict_json(const Subject& subject, const Oracle& oracle, const Verdict& verdict) {
  json::Object object = begin_object(subject);
  object.add("term", json::term(oracle, verdict.term));
  add_target(object, subject.model, verdict.target);
  object.add("holds", json::verdict(verdict.holds))
      .add("witness",
           verdict.witness ? json::witness(subject.model, *verdict.witness) : json::null);
  return end_query(object, subject, verdict.stop, verdict.statistics);
}

Entry verdict_csv(const Subject& subject, const Oracle& oracle, const Verdict& verdict) {
  return CsvLine(subject)
      .add_term(oracle, verdict.term)
      .add_target(verdict.target)
      .add_verdict("holds", verdict.holds)
      .add_witness("witness", verdict.witness ? &*verdict.witness : nullptr)
      .end_query(verdict.stop, verdict.statistics);
}

}  // namespace

Entry verdict(Format format, const Subject& subject, const Oracle& oracle, const Verdict& verdict) {
  if (format == Format::json) return verdict_json(subject, oracle, verdict);
  if (format == Format::csv) return verdict_csv(subject, oracle, verdict);
  return plain_verdict_text(subject, oracle, verdict);
}

}  // namespace bbxp::report
