#pragma once

// The record of a model's rules.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbxp/rules.hpp"
#include "notation/subject.hpp"

namespace bbxp::report {

/// What is printed as soon as a rule has its verdict: a line of a table, as text or CSV.
Entry rule_line(Format format, const SignOff& record, std::size_t rule);
/// What is printed after the last rule. As JSON, that is the whole record.
std::string sign_off_end(Format format, const SignOff& record);

// The parts that the forms of the record share.

/// A rule with its verdict, in the same terms whatever its kind.
struct Ruling {
  Ruling(const SignOff& whole, std::size_t index);

  /// "holds", "fails" or "undecided".
  [[nodiscard]] std::string_view word() const;
  /// "reaches 12.5", "changes by -3", "time limit", or nothing for a rule that holds.
  [[nodiscard]] std::string remark() const;
  /// The verdict as `check` prints it.
  [[nodiscard]] std::string in_full(Format format) const;

  const SignOff& record;
  const Rule& rule;
  const RuleVerdict& verdict;
  Oracle oracle;  ///< The one that describes the rows.
  Subject subject;
  std::optional<bool> holds;
  Stop stop = Stop::done;
  double seconds = 0;
  const Row* witness = nullptr;
  const DifferenceEnd* breach = nullptr;  ///< For a comparison that fails.
};

std::size_t count_rules(const SignOff& record, std::optional<bool> outcome);
/// "Not signed off: of 5 rules, 4 hold and 1 fails."
std::string conclusion(const SignOff& record);

struct NamedFile {
  std::string_view role;  ///< "model", "second model", "domain", "names" or "rules".
  const Fingerprint& file;
};
std::vector<NamedFile> files_of(const SignOff& record);

}  // namespace bbxp::report
