#pragma once

// The claims of a certificate, with their verdicts.

#include <cstddef>
#include <optional>
#include <string>

#include "bbxp/verify.hpp"
#include "report/difference.hpp"

namespace bbxp::report {

/// Takes a certificate's findings in order.
class FindingWriter {
 public:
  FindingWriter(Format format, const LoadOptions& load) : format_(format), load_(load) {}

  /// What to print next.
  std::string add(const Finding& finding);
  [[nodiscard]] std::string summary() const;

  [[nodiscard]] std::size_t claims() const { return claims_; }
  [[nodiscard]] std::size_t rejected() const { return rejected_; }

 private:
  [[nodiscard]] std::string as_text(const Finding& finding, const Subject& subject,
                                    const Oracle& oracle) const;
  [[nodiscard]] std::string as_json(const Finding& finding, const Subject& subject,
                                    const Oracle& oracle) const;
  [[nodiscard]] std::string as_csv(const Finding& finding, const Subject& subject,
                                   const Oracle& oracle) const;

  /// Empty unless the setting has a comparison.
  [[nodiscard]] std::optional<Compared> compared(const Finding& finding,
                                                 const Subject& subject) const;

  Format format_;
  LoadOptions load_;
  std::optional<Oracle> oracle_;  ///< Of the latest setting. It only puts conditions into words,
  std::string domain_;            ///< and these are the lines of its domain.
  std::optional<Comparison> comparison_;
  std::string preface_;  ///< The last one printed.
  std::size_t claims_ = 0;
  std::size_t rejected_ = 0;
  std::size_t partial_ = 0;
  std::size_t unguaranteed_ = 0;
};

}  // namespace bbxp::report
