#pragma once

// The answers of a dialogue. As JSON and as CSV, each states all that is known at its step.

#include <optional>
#include <span>
#include <string_view>

#include "bbxp/explore.hpp"
#include "notation/subject.hpp"

namespace bbxp::report {

/// Where a dialogue stands. The term and the target are the verdict's.
struct Position {
  bool below_cutoff = false;  ///< As in Explained.
  Assessment assessment{};
  std::optional<bool> minimal{};  ///< As in Explanation, if the term is one for this target.

  [[nodiscard]] const Term& term() const { return assessment.verdict.term; }
  [[nodiscard]] const Target& target() const { return assessment.verdict.target; }
};

class DialogueWriter {
 public:
  DialogueWriter(Format format, const Subject& subject, const Oracle& oracle)
      : format_(format), subject_(subject), oracle_(oracle) {}

  /// With all the conditions.
  [[nodiscard]] Entry whole(std::string_view command, const Position& now) const;
  /// As text, with only the conditions that differ from before.
  [[nodiscard]] Entry change(std::string_view command, const Term& before,
                             const Position& now) const;
  /// A row that leaves the target or, if none is known, those at the ends of the range.
  [[nodiscard]] Entry witness(std::string_view command, const Position& now) const;
  [[nodiscard]] Entry drops(std::string_view command, const Position& now,
                            std::span<const Drop> drops) const;

 private:
  [[nodiscard]] std::string guarantee(const Position& now) const;
  [[nodiscard]] Entry record(std::string_view command, const Position& now,
                             const std::span<const Drop>* drops = nullptr) const;
  [[nodiscard]] Entry csv_line(std::string_view command, const Target& target,
                               const Assessment& assessment, std::string_view dropped) const;

  Format format_;
  const Subject& subject_;
  const Oracle& oracle_;
};

}  // namespace bbxp::report
