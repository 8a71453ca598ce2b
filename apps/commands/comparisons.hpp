#pragma once

// The flags that turn range and check to an effect or to two models.

#include <optional>
#include <string>
#include <vector>

#include "report/difference.hpp"
#include "request/flags.hpp"
#include "run/inputs.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

struct ComparisonFlags {
  std::vector<std::string> effect{};
  std::vector<std::string> from{};
  std::vector<std::string> to{};
  bool rising = false;
  std::optional<std::string> minus{};
  std::optional<std::string> plus{};
  bool ratio = false;

  [[nodiscard]] bool any() const {
    return !effect.empty() || !from.empty() || !to.empty() || minus || plus || ratio;
  }
};

/// The names of the flags that declare_comparison() adds, but for --ratio.
inline const std::vector<std::string> comparison_flags{"--effect", "--from", "--to", "--minus",
                                                       "--plus"};

/// Call it after the flag --margin is declared.
void declare_comparison(Flags& flags, ComparisonFlags& given);

struct ComparisonAnswer {
  report::Entry entry{};
  Claim claim{};
  Statistics statistics{};
  Status status = Status::answered;
};
using ComparisonQuestion =
    std::function<ComparisonAnswer(const report::Compared&, const Term&, const QueryOptions&)>;

/// Answers, prints and proves a question about the comparison that the flags name.
Status answer_comparison(const ComparisonFlags& given, const Options& options, Console& console,
                         const ComparisonQuestion& question);

}  // namespace bbxp::cli
