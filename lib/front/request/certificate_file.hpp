#pragma once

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
#include "request/host.hpp"
#include "text/files.hpp"

namespace bbxp::front {

/// Collects the proofs of a run. If the request names no file, it does nothing.
class CertificateFile {
 public:
  using Claims = std::function<std::vector<Claim>()>;

  CertificateFile(const Request& request, Host& host);
  /// Keeps the finished proofs, whatever ended the run.
  ~CertificateFile();

  [[nodiscard]] bool is_wanted() const { return request_.certificate_file.has_value(); }

  /// Proves the claims of a row, or of none, after a search with these limits. Any thread may call
  /// it, and what it returns writes the proofs.
  [[nodiscard]] Delivery prove(const Oracle& oracle, const InputRow* row,
                               const QueryOptions& search, const Statistics& used,
                               const Claims& claims);
  /// Proves and writes one claim.
  void add(const Comparison& comparison, const Statistics& used, const Claim& claim);
  void add(const Rule& rule, const RuleVerdict& verdict);

  /// The status stands, unless a limit left some proof weaker than its answer.
  [[nodiscard]] Status finish(Status status);

 private:
  Prover prover_for(const Oracle& oracle);
  void prove_and_write(const Prover& prover, const Statistics& used, const Claim& claim);
  void write(const std::vector<Proof>& proofs);
  void open();
  void close();

  const Request& request_;
  Host& host_;
  std::atomic<bool> out_of_time_ = false;
  std::jthread grace_;

  std::mutex mutex_;
  /// For the latest two oracles, which a page takes in turn. Each keeps its key alive.
  std::deque<std::pair<const Oracle::Compiled*, Prover>> provers_;

  std::optional<Draft> draft_;  ///< Where the proofs go, if they are to replace a file.
  std::ofstream stream_;
  std::optional<CertificateWriter> writer_;
  std::shared_ptr<void> hold_;
  std::size_t weakened_ = 0;
  std::size_t absent_ = 0;
};

}  // namespace bbxp::front
