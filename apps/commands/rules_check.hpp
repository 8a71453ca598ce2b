#pragma once

// check --rules FILE: signs a model off against a file of rules.

#include <optional>
#include <string>

#include "request/flags.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

struct RulesFlags {
  std::optional<std::string> rules_file{};
  std::optional<std::string> json_file{};
  std::optional<std::string> junit_file{};
  std::optional<std::string> html_file{};

  /// If so, run_rules() takes the place of the command's single question.
  [[nodiscard]] bool any() const { return rules_file || json_file || junit_file || html_file; }
};

/// Call it after the command's other flags: --rules excludes those that ask a question.
void declare_rules(Flags& flags, RulesFlags& given);

Status run_rules(const RulesFlags& given, const Options& options, Console& console);

}  // namespace bbxp::cli
