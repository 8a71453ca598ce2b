#pragma once

// explain --html FILE.

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bbxp/page.hpp"
#include "bbxp/table.hpp"
#include "files/certificate_file.hpp"
#include "request/flags.hpp"
#include "run/row_loop.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

/// Collects the rows of a run for its page. Without a file, it does nothing.
class ExplanationPage {
 public:
  static void declare(Flags& flags, std::optional<std::string>& file);

  /// Throws Error, before any row is answered, if the file cannot be written. `page` needs only the
  /// data, its name and the preferences.
  ExplanationPage(std::optional<std::string> file, const Options& options, Console& console,
                  Oracle oracle, PageOptions page);

  /// Works out a row's section, on any thread. Returns what RowAnswer::after_printing is to do,
  /// which also writes the proofs of what the section adds to the explanation.
  std::function<void()> section(const Record& record, const Oracle& oracle,
                                const ConciseExplanation& result, bool below_cutoff,
                                const QueryOptions& query, CertificateFile& certificate);

  /// cli::answer_rows(), and then a page of the rows that were finished, whatever ended the run.
  Status answer_rows(Inputs& inputs, const RowQuestion& question);

 private:
  void write(bool is_whole);

  std::optional<std::string> file_;
  const Options& options_;
  Console& console_;
  Oracle oracle_;
  PageOptions page_;
  std::vector<PageSection> sections_;
  std::atomic<std::size_t> answered_ = 0;
  std::optional<Console::Hold> hold_;  ///< From the first row on, there is something to save.
};

}  // namespace bbxp::cli
