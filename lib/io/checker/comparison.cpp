#include "checker/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checker/value_bound.hpp"
#include "model/arithmetic.hpp"
#include "model/floats.hpp"
#include "model/quantity.hpp"
#include "model/satisfies.hpp"
#include "text/sorting.hpp"

namespace bbxp::checker {
namespace {

Pairing pairing_of(const Setting& setting) {
  const ComparisonSetting& contrast = setting.comparison.value();
  const Quantity quantity{setting.model, setting.output, setting.margin};
  const Side side{setting.model, quantity.chosen_output(), setting.margin};
  if (!contrast.second) return pair_rows(side, setting.domain, contrast.effect, contrast.ratio);
  const int sign = contrast.kind == Comparison::Kind::plus ? 1 : -1;
  return pair_models(side, *contrast.second, sign, setting.domain, {.ratio = contrast.ratio});
}

/// It admits every value that both conditions do.
Condition conjunction(Condition one, Condition two) {
  using Kind = Condition::Kind;
  if (one.kind == Kind::between || two.kind == Kind::in) std::swap(one, two);
  one.missing = one.missing && two.missing;
  if (one.kind == Kind::in) {
    std::erase_if(one.categories, [&](Code code) { return !satisfies(two, code); });
  } else if (one.kind == Kind::not_in) {
    one.categories.insert(one.categories.end(), two.categories.begin(), two.categories.end());
    sort_unique(one.categories);
  } else {
    if (!one.lower || !is_above(one.lower->value, two.lower)) one.lower = two.lower;
    if (!one.upper || !is_below(one.upper->value, two.upper)) one.upper = two.upper;
  }
  return one;
}

bool same_row(RowView first, RowView second) {
  return std::ranges::equal(first, second, [](double one, double two) {
    return one == two || (std::isnan(one) && std::isnan(two));
  });
}

}  // namespace

Joint::Joint(const Setting& setting, const Deadline& deadline)
    : contrast_(setting.comparison.value()),
      pairing_(pairing_of(setting).with_trees(deadline)),
      setting_{pairing_.joint, pairing_.domain} {}

Term Joint::term_of(const Term& where) const {
  return pairing_.term(where, contrast_.effect.from, contrast_.effect.to);
}

Box Joint::box_of(const Term& where, const Forest& forest) const {
  Term merged;
  for (const Condition& condition : term_of(where)) {
    const auto same = std::ranges::find(merged, condition.feature, &Condition::feature);
    if (same == merged.end()) {
      merged.push_back(condition);
    } else {
      *same = conjunction(*same, condition);
    }
  }
  return forest.box_of(merged);
}

std::optional<Row> Joint::row_of(const Example& example) const {
  if (contrast_.second) return example.row;
  if (example.other.size() != example.row.size()) return {};
  Row row(pairing_.joint.features().size());
  for (std::size_t feature = 0; feature < example.row.size(); ++feature) {
    row[pairing_.sides[0].places[feature]] = example.row[feature];
    row[pairing_.sides[1].places[feature]] = example.other[feature];
  }
  // They come back only if nothing else differs, and a rising feature does not fall.
  const bool is_pair = same_row(pairing_.row_of(0, row), example.row) &&
                       same_row(pairing_.row_of(1, row), example.other);
  return is_pair ? std::optional(row) : std::nullopt;
}

double Joint::value_of(RowView row) const {
  const auto number = [&](std::size_t index) {
    const Side& side = pairing_.sides[index];
    return Quantity{side.model, side.output, side.margin}.of_row(pairing_.row_of(index, row));
  };
  return pairing_.value(number(0), number(1));
}

Interval Joint::bounds(Extremes extremes) const {
  const ValueBound bound(pairing_, extremes);
  return {-bound.most(-1), bound.most(1)};
}

std::vector<Violation> Joint::violations_of(const Interval& interval, const Forest& forest,
                                            const Box& box) const {
  const ValueBound bound(pairing_, forest.extremes(box));
  const Setting gap{.model = pairing_.joint, .output = Pairing::gap_output};
  std::vector<Violation> violations;
  for (const int sign : {-1, 1}) {
    const double limit = sign < 0 ? -interval.lo : interval.hi;
    // A row that takes the value past the limit takes the gap past this, so shifts work on the gap.
    // Bisection has tried the double below its result, so that one holds even if the last digits of
    // the bound do not rise with the gap.
    const auto passes = least_double([&](double sum) { return !(bound.most(sign, sum) <= limit); });
    const double needed = passes ? std::nextafter(*passes, -infinity) : infinity;
    const Interval gaps = sign < 0 ? Interval::at_least(-needed) : Interval::at_most(needed);
    Violation& violation =
        violations.emplace_back(checker::violations_of(gaps, gap, forest, box)[sign < 0 ? 0 : 1]);
    violation.is_loose = true;
    violation.is_refuted = [this, sign, limit](Extremes extremes) {
      return ValueBound(pairing_, extremes).most(sign) <= limit;
    };
  }
  return violations;
}

}  // namespace bbxp::checker
