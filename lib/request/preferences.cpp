#include "request/preferences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "concise/wishes.hpp"
#include "notation/layout.hpp"
#include "queries/compiled.hpp"
#include "request/flag_values.hpp"

namespace bbxp::request {
namespace {

/// More than 15 features can have.
constexpr std::size_t sets_by_default = 10'000;

std::size_t read_set_count(const std::string& text) {
  if (text.empty()) return sets_by_default;
  try {
    if (const std::uint64_t count = read_count(text); count > 0) return count;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the message below says more.
  }
  throw Error(cite(text) + " is not a number of sets, from 1 up",
              "With no number, put --all after the files.");
}

std::pair<std::string, double> read_weight(const std::string& text) {
  // A name may hold the sign, and a number cannot.
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos)
    throw Error(cite(text) + " has no weight", "Write FEATURE=WEIGHT, as in age=2.5.");
  return {text.substr(0, sign), read_number(text.substr(sign + 1))};
}

/// The named feature or, for a member of a one-hot group, the group.
const Variable& variable_named(const Oracle& oracle, const std::string& name) {
  const Theory& theory = oracle.compiled().theory;
  return theory.variable(theory.variable_of(oracle.feature(name)));
}

std::vector<std::size_t> attributes_named(const Oracle& oracle,
                                          const std::vector<std::string>& names) {
  std::vector<std::size_t> features;
  for (const std::string& name : names) {
    const std::size_t feature = variable_named(oracle, name).feature();
    if (std::ranges::find(features, feature) == features.end()) features.push_back(feature);
  }
  return features;
}

}  // namespace

void PreferenceFlags::declare(Flags& flags) {
  flags.group("Which explanation");
  flags.value("--data", "FILE", "Cover as many of these real rows as it can",
              [this](Flags::Text text) { data_file = text; });
  flags.flag("--most-general", most_general, "Go on until no explanation can cover more of them");
  flags.value("--within", "P", "Only for rows within P% of the data's spread from the row",
              [this](Flags::Text text) { within = read_tolerance(text).amount; });
  flags.flag("--smallest", smallest, "The fewest features, or the least weight");
  flags
      .value("--weight", "FEATURE=W", "What a feature costs (default: 1); repeatable",
             [this](Flags::Text text) { weights.push_back(read_weight(text)); })
      .repeatable = true;
  flags
      .value("--all", "[N]", "List the minimal sets of features, or the N smallest",
             [this](Flags::Text text) { all = read_set_count(text); })
      .value = Flag::Value::optional;
  flags.list("--keep", "FEATURE", "Have a condition on this feature", keep);
  flags.list("--avoid", "FEATURE", "Have none on this one, or prove that it is needed", avoid);
}

Preferences PreferenceFlags::resolve(const Oracle& oracle, std::span<const Row> data,
                                     const NoticeHandler& notice) const {
  Preferences preferences{.keep = attributes_named(oracle, keep),
                          .avoid = attributes_named(oracle, avoid),
                          .smallest = smallest,
                          .all = all,
                          .most_general = most_general,
                          .within = within};
  for (const auto& [name, weight] : weights) {
    if (!preferences.weights.emplace(oracle.feature(name), weight).second)
      throw Error(fmt::format("--weight names {} more than once", cite(name)), "Keep one.");
  }
  if (data_file) preferences.data.emplace(oracle, data);
  concise::validate_preferences(oracle, preferences);

  for (const std::string& name : keep) {
    if (variable_named(oracle, name).cells().size() > 1) continue;
    notice(fmt::format("no tree tells values of {} apart, so --keep adds no condition on it.",
                       cite(name)));
  }
  if (const std::size_t outside = data_file ? preferences.data->outside_domain() : 0) {
    notice(fmt::format("--data has {} outside the domain, which no explanation covers.",
                       report::counted(outside, "row")));
  }
  return preferences;
}

}  // namespace bbxp::request
