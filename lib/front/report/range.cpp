#include "report/range.hpp"

#include <fmt/format.h>

#include <array>

#include "notation/csv_line.hpp"
#include "notation/json_line.hpp"
#include "notation/layout.hpp"
#include "notation/witness_text.hpp"
#include "notation/wording.hpp"

namespace bbxp::report {
namespace {

std::string tightness(const Range& range, const Digits& digits) {
  const std::array<Cells, 3> lines{
      Cells{"", "Reached", "Proven bound"},
      Cells{"Lowest", digits.nearest(range.min.value), digits.down(range.min.bound)},
      Cells{"Highest", digits.nearest(range.max.value), digits.up(range.max.bound)}};
  return fmt::format("{}: these bounds are proven, but may not be tight.\n\n{}\n",
                     why_stopped(range.stop), columns(lines));
}

Entry plain_range_text(const Subject& subject, const Oracle& oracle, const Range& range,
                       std::span<const std::size_t> freed) {
  const bool has_row = !subject.row.empty();
  const double own = has_row ? oracle.predict(subject.row) : range.min.value;
  const Digits digits{range.min.bound, range.min.value, own, range.max.value, range.max.bound};
  const std::string bounds = within({range.min.bound, range.max.bound}, digits);

  std::string text = has_row ? fmt::format("{}: the {} is {}.\nIt is {} ", row_name(subject),
                                           quantity(subject), digits.nearest(own), bounds)
                             : fmt::format("The {} is {} ", quantity(subject), bounds);
  text += freed.empty() ? under_term(subject, oracle, range.term)
                        : fmt::format("for every row that differs from this one only in {}.\n",
                                      names_of(oracle, freed));
  if (range.min.bound == range.max.bound && has_row) return paragraphs(text, subject);

  text += range.exact ? "This range is exact. These rows reach its ends"
                      : tightness(range, digits) + "These rows reach furthest";
  text += has_row ? " (other features as in this row):\n\n" : ":\n\n";
  const std::array witnesses{
      ShownWitness{"Lowest", digits.nearest(range.min.value), range.min.witness},
      ShownWitness{"Highest", digits.nearest(range.max.value), range.max.witness}};
  return paragraphs(text + witness_text(oracle, witnesses, subject.row), subject);
}

std::string range_end(const Model& model, const RangeEnd& end) {
  return json::Object()
      .add("value", json::number(end.value))
      .add("bound", json::number(end.bound))
      .add("witness", json::witness(model, end.witness))
      .text();
}

Entry range_json(const Subject& subject, const Oracle& oracle, const Range& range) {
  json::Object object = begin_object(subject);
  object.add("term", json::term(oracle, range.term))
      .add("min", range_end(subject.model, range.min))
      .add("max", range_end(subject.model, range.max))
      .add("exact", json::boolean(range.exact));
  return end_query(object, subject, range.stop, range.statistics);
}

Entry range_csv(const Subject& subject, const Oracle& oracle, const Range& range) {
  return CsvLine(subject)
      .add_term(oracle, range.term)
      .add("min", range.min.value)
      .add("max", range.max.value)
      .add("min_bound", range.min.bound)
      .add("max_bound", range.max.bound)
      .add("exact", range.exact)
      .add_witness("min_witness", &range.min.witness)
      .add_witness("max_witness", &range.max.witness)
      .end_query(range.stop, range.statistics);
}

}  // namespace

Entry range(Format format, const Subject& subject, const Oracle& oracle, const Range& range,
            std::span<const std::size_t> freed) {
  if (format == Format::json) return range_json(subject, oracle, range);
  if (format == Format::csv) return range_csv(subject, oracle, range);
  return plain_range_text(subject, oracle, range, freed);
}

}  // namespace bbxp::report
