#include "learn/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "learn/kinds.hpp"
#include "model/arithmetic.hpp"
#include "text/names.hpp"
#include "text/quoting.hpp"

namespace bbxp::learn {
namespace {

bool is_named_as_identifier(const std::string& name) {
  const std::string folded = fold_name(name);
  return folded == "id" || folded == "index" || folded.ends_with("_id") || name.ends_with("Id") ||
         name.ends_with("ID");
}

/// Whole numbers that never repeat, and that rise, leave few gaps or are named as identifiers.
bool numbers_identify(const DataColumn& column) {
  if (!holds_whole_numbers(column)) return false;
  std::unordered_set<double> seen;
  double least = infinity;
  double greatest = -infinity;
  bool rise = true;
  for (const double value : column.values) {
    if (std::isnan(value)) continue;
    if (!seen.insert(value).second) return false;
    rise = rise && value > greatest;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return rise || is_named_as_identifier(column.feature.name) ||
         greatest - least < 2 * static_cast<double>(seen.size());
}

}  // namespace

std::string warning_about_labels(const std::vector<std::string>& labels) {
  std::unordered_map<std::string, const std::string*> seen;
  for (const std::string& label : labels) {
    const auto [found, is_new] = seen.emplace(
        fold_name(label.substr(0, label.size() - (label.ends_with('.') ? 1 : 0))), &label);
    if (is_new) continue;
    return fmt::format(
        "has the labels {} and {}, which are kept apart. If they mean the same, spell them alike.",
        cite(*found->second), cite(label));
  }
  return {};
}

std::string warning_about_feature(const DataColumn& column) {
  const std::size_t filled =
      std::ranges::count_if(column.values, [](double value) { return !std::isnan(value); });
  if (filled == 0) return "has no value in any row.";
  // With fewer rows, values may well differ by chance.
  constexpr std::size_t telling_rows = 20;
  const bool can_tell = filled >= telling_rows || is_named_as_identifier(column.feature.name);
  const std::vector<std::string>& labels = column.feature.labels;
  if (can_tell && (labels.empty() ? numbers_identify(column) : 10 * labels.size() > 9 * filled)) {
    return "looks like an identifier, from which nothing general can be learned. If it is one, "
           "name it with `ignore`.";
  }
  const auto has_digit = [](const std::string& label) {
    return label.find_first_of("0123456789") != std::string::npos;
  };
  if (labels.size() > telling_rows && column.feature.label_type == LabelType::text &&
      std::ranges::all_of(labels, has_digit)) {
    return fmt::format(
        "is read as {} categories, which have no order. If they are dates or amounts, write them "
        "as plain numbers.",
        labels.size());
  }
  return warning_about_labels(labels);
}

}  // namespace bbxp::learn
