#pragma once

// --certificate FILE.

#include <atomic>
#include <cstddef>
#include <deque>
#include <fstream>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "bbxp/certificate.hpp"
#include "bbxp/table.hpp"
#include "request/options.hpp"
#include "terminal/console.hpp"
#include "text/files.hpp"

namespace bbxp::cli {

/// Collects the proofs of a run. Without the flag, it does nothing.
class CertificateFile {
 public:
  using Claims = std::function<std::vector<Claim>()>;

  /// Throws Error, before anything is answered, if the file has no folder or is an input.
  /// `others` are the run's files that the options do not name.
  CertificateFile(const Options& options, Console& console, std::vector<std::string> others = {});
  /// Keeps the finished proofs, whatever ended the run.
  ~CertificateFile();

  [[nodiscard]] bool is_wanted() const { return options_.certificate_file.has_value(); }

  /// Proves a row's claims, on any thread, after a search with these limits. Returns what is to be
  /// done after printing the row.
  [[nodiscard]] std::function<void()> prove(const Oracle& oracle, const Record& record,
                                            const QueryOptions& search, const Statistics& used,
                                            const Claims& claims);
  /// Proves and writes claims about no row.
  void add(const Oracle& oracle, const Statistics& used, const Claims& claims);
  /// The same for a claim about a comparison, whose second model, if any, has this name.
  void add(const Comparison& comparison, const std::string& second, const Statistics& used,
           const Claim& claim);
  void add(const Rule& rule, const RuleVerdict& verdict);

  /// The status stands, unless a limit left some proof weaker than its answer.
  [[nodiscard]] Status finish(Status status);

 private:
  Prover prover_for(const Oracle& oracle);
  void prove_and_write(const Prover& prover, const Statistics& used,
                       const std::vector<Claim>& claims);
  void write(const std::vector<Proof>& proofs);
  void open();
  void close();

  const Options& options_;
  Console& console_;
  std::atomic<bool> out_of_time_ = false;
  std::jthread grace_;

  std::mutex mutex_;
  /// For the latest two oracles, which a page takes in turn. Each keeps its key alive.
  std::deque<std::pair<const Oracle::Compiled*, Prover>> provers_;

  std::optional<Draft> draft_;  ///< Where the proofs go, if they are to replace a file.
  std::ofstream stream_;
  std::optional<CertificateWriter> writer_;
  std::optional<Console::Hold> hold_;
  std::size_t weakened_ = 0;
  std::size_t absent_ = 0;
};

}  // namespace bbxp::cli
