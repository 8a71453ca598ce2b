#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "bbxp/domain_file.hpp"
#include "domain/one_hot.hpp"
#include "model/arithmetic.hpp"
#include "text/quoting.hpp"

namespace bbxp {
namespace {

/// A longer list is more than a person will review.
constexpr std::size_t most_categories = 1'000;

/// What the rows have shown of one feature.
class Summary {
 public:
  explicit Summary(const Feature& feature) : feature_(&feature) {}

  void observe(double value) {
    if (std::isnan(value)) {
      ever_missing_ = true;
      return;
    }
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
    whole_ = whole_ && std::isfinite(value) && value == std::floor(value);
    if (is_categorical() && can_list()) codes_.insert(static_cast<Code>(value));
  }

  [[nodiscard]] Assumption assumption(std::size_t index) const {
    Assumption assumption{.feature = index, .never_missing = !ever_missing_};
    if (is_categorical()) {
      if (!can_list()) return assumption;
      for (const Code code : codes_) assumption.categories.push_back({code});
    } else if (min_ <= max_) {
      const bool boolean =
          feature_->kind == Feature::Kind::boolean || (whole_ && min_ >= 0 && max_ <= 1);
      assumption.integer = whole_ || boolean;
      // Adding 0 turns -0 into 0.
      if (std::isfinite(min_)) assumption.min = boolean ? 0 : min_ + 0.0;
      if (std::isfinite(max_)) assumption.max = boolean ? 1 : max_ + 0.0;
    }
    return assumption;
  }

 private:
  [[nodiscard]] bool is_categorical() const { return feature_->kind == Feature::Kind::categorical; }

  /// A list cannot name an unseen label, or a number that is no code.
  [[nodiscard]] bool can_list() const {
    const std::size_t end = feature_->labels.empty() ? limits::codes : feature_->labels.size();
    return whole_ && min_ >= 0 && max_ < static_cast<double>(end) &&
           codes_.size() <= most_categories;
  }

  const Feature* feature_;
  double min_ = infinity;
  double max_ = -infinity;
  bool whole_ = true;
  bool ever_missing_ = false;
  std::set<Code> codes_;
};

bool says_anything(const Assumption& assumption) {
  return assumption.min || assumption.max || assumption.integer || assumption.never_missing ||
         !assumption.categories.empty();
}

void notice_dropped_levels(const Domain& domain, const NoticeHandler& notice) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> names;
  for (const OneHotGroup& group : domain.groups) {
    if (group.dropped_label) names.push_back(cite(group.name));
  }
  if (names.empty() || !notice) return;
  const std::size_t count = names.size();
  names.resize(std::min(count, most_named));
  notice(fmt::format(
      "some rows have only zeros for {}{}. Name that level after \"else\" in the domain.",
      fmt::join(names, ", "),
      count > most_named ? fmt::format(" and {} more", count - most_named) : ""));
}

}  // namespace

Domain draft_domain(RowReader& data, const NoticeHandler& notice) {
  const Model& model = data.model();
  std::vector<Summary> summaries(model.features().begin(), model.features().end());
  OneHotFinder finder(model);
  std::size_t rows = 0;
  while (std::optional<Record> record = data.next()) {
    if (record->all_empty) continue;
    if (record->problem) throw Error(*record->problem);
    for (std::size_t index = 0; index < summaries.size(); ++index) {
      double& value = record->row[index];
      if (std::isnan(round_input(model, value))) value = missing_value;
      summaries[index].observe(value);
    }
    finder.observe(record->row);
    ++rows;
  }
  if (rows == 0) {
    throw Error("the table has no rows to draft a domain from", "Give it the training data.");
  }

  Domain domain{.groups = finder.groups()};
  std::vector<bool> grouped(summaries.size());
  for (const OneHotGroup& group : domain.groups) {
    for (const std::size_t feature : group.features) grouped[feature] = true;
  }
  for (std::size_t index = 0; index < summaries.size(); ++index) {
    Assumption assumption = summaries[index].assumption(index);
    if (!grouped[index] && says_anything(assumption)) {
      domain.assumptions.push_back(std::move(assumption));
    }
  }
  notice_dropped_levels(domain, notice);
  return domain;
}

}  // namespace bbxp
