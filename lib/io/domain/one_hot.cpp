#include "domain/one_hot.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "model/arithmetic.hpp"

namespace bbxp {
namespace {

constexpr std::string_view separators = "_=.";
constexpr std::size_t most_prefixes = 16;
/// Beyond two patterns for each member, so that memory does not grow with the rows.
constexpr std::size_t spare_patterns = 256;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Each start of `name` that could be a group's name and a separator.
std::vector<std::string_view> prefixes_of(std::string_view name) {
  if (const std::size_t equals = name.find('='); equals > 0 && equals < name.size() - 1) {
    return {name.substr(0, equals + 1)};
  }
  std::vector<std::string_view> prefixes;
  for (std::size_t at = name.find_first_not_of(separators);
       at < name.size() - 1 && prefixes.size() < most_prefixes; ++at) {
    const bool in_number = name[at] == '.' && is_digit(name[at - 1]) && is_digit(name[at + 1]);
    if (name[at] == '_' || (name[at] == '.' && !in_number))
      prefixes.push_back(name.substr(0, at + 1));
  }
  return prefixes;
}

/// `wanted`, with underscores added until it is new to `taken`.
std::string unique(std::string wanted, std::unordered_set<std::string>& taken) {
  while (!taken.insert(wanted).second) wanted += '_';
  return wanted;
}

}  // namespace

OneHotFinder::OneHotFinder(Model model)
    : model_(std::move(model)), is_dummy_(model_.features().size(), true) {
  if (std::isnan(round_input(model_, 0) + round_input(model_, 1))) return;
  std::map<std::string_view, Features> members;
  for (std::size_t index = 0; index < is_dummy_.size(); ++index) {
    const Feature& feature = model_.features()[index];
    if (feature.kind == Feature::Kind::categorical || feature.name.empty()) continue;
    for (const std::string_view prefix : prefixes_of(feature.name))
      members[prefix].push_back(index);
  }
  for (auto& [prefix, features] : members) {
    if (features.size() >= 2) candidates_.push_back({std::string(prefix), std::move(features)});
  }
}

void OneHotFinder::observe(RowView row) {
  for (std::size_t index = 0; index < row.size(); ++index) {
    if (row[index] != 0 && row[index] != 1) is_dummy_[index] = false;
  }
  Features hot;
  for (Candidate& candidate : candidates_) {
    if (candidate.refuted) continue;
    hot.clear();
    for (const std::size_t member : candidate.members) {
      if (is_dummy_[member] && row[member] == 1) hot.push_back(member);
    }
    candidate.patterns.insert(hot);
    candidate.refuted = candidate.patterns.size() > 2 * candidate.members.size() + spare_patterns;
  }
}

/// The candidate's dummies as a group, or an empty group if the rows do not bear it out.
OneHotGroup OneHotFinder::confirm(const Candidate& candidate) const {
  if (candidate.refuted) return {};
  bool all_zero_seen = false;
  std::set<std::size_t> levels_seen;
  for (Features hot : candidate.patterns) {
    std::erase_if(hot, [&](std::size_t member) { return !is_dummy_[member]; });
    if (hot.size() > 1) return {};
    all_zero_seen = all_zero_seen || hot.empty();
    levels_seen.insert(hot.begin(), hot.end());
  }
  // Flags that are hardly ever set exclude each other by chance.
  if (all_zero_seen && levels_seen.size() < 2) return {};

  const std::string& prefix = candidate.prefix;
  OneHotGroup group{.name = prefix.substr(0, prefix.find_last_not_of(separators) + 1)};
  for (const std::size_t member : candidate.members) {
    if (!is_dummy_[member]) continue;
    group.features.push_back(member);
    group.labels.push_back(model_.features()[member].name.substr(prefix.size()));
  }
  if (all_zero_seen) {
    std::unordered_set<std::string> labels(group.labels.begin(), group.labels.end());
    group.dropped_label = unique("other", labels);
  }
  return group;
}

std::vector<OneHotGroup> OneHotFinder::groups() const {
  std::vector<OneHotGroup> confirmed;
  for (const Candidate& candidate : candidates_) {
    OneHotGroup group = confirm(candidate);
    if (group.features.size() >= 2 && !group.name.empty()) confirmed.push_back(std::move(group));
  }
  // Prefixes nest. The most members win, as labels may share a start (city_New_York), and then
  // the longest name, as names may hold separators (Load_Type_Light).
  std::ranges::stable_sort(confirmed, std::greater(), [](const OneHotGroup& group) {
    return std::pair(group.features.size(), -std::ssize(group.labels[0]));
  });
  std::unordered_set<std::string> names;
  for (const Feature& feature : model_.features()) names.insert(feature.name);
  std::vector<bool> grouped(is_dummy_.size());
  std::vector<OneHotGroup> chosen;
  for (OneHotGroup& group : confirmed) {
    if (std::ranges::any_of(group.features, [&](std::size_t f) { return grouped[f]; })) continue;
    for (const std::size_t feature : group.features) grouped[feature] = true;
    group.name = unique(group.name, names);
    chosen.push_back(std::move(group));
  }
  std::ranges::sort(chosen, {}, [](const OneHotGroup& group) { return group.features[0]; });
  return chosen;
}

}  // namespace bbxp
