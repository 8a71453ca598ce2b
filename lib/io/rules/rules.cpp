#include "bbxp/rules.hpp"

#include <utility>

#include "model/limits.hpp"
#include "rules/sha256.hpp"
#include "text/files.hpp"

namespace bbxp {

Fingerprint fingerprint(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_other(file, ignored)) {
    throw Error({.file = file.string(),
                 .cause = "a record cannot name the SHA-256 of a pipe or a device",
                 .remedy = "Save it as a file."});
  }
  return {file.string(), sha256(read_file(file, limits::file_bytes))};
}

RulesError::RulesError(std::vector<Problem> problems)
    : Error(problems.at(0)), problems_(std::move(problems)) {}

RuleVerdict check(const Rule& rule, const QueryOptions& options) {
  if (!rule.comparison) return check(rule.oracle, rule.where, rule.target, options);
  return check(rule.comparison(), rule.where, std::get<Interval>(rule.target), options);
}

std::optional<bool> holds(const RuleVerdict& verdict) {
  return std::visit([](const auto& either) { return either.holds; }, verdict);
}

std::optional<bool> holds(const SignOff& record) {
  if (record.verdicts.empty() || record.verdicts.size() != record.rules.rules.size())
    throw Error("a record needs rules, and one verdict for each");
  std::optional<bool> all = true;
  for (const RuleVerdict& verdict : record.verdicts) {
    if (holds(verdict) == false) return false;
    if (!holds(verdict)) all.reset();
  }
  return all;
}

}  // namespace bbxp
