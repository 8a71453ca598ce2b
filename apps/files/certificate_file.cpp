#include "files/certificate_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "files/out_file.hpp"
#include "notation/layout.hpp"
#include "request/limits.hpp"
#include "text/files.hpp"

namespace bbxp::cli {
namespace {

namespace fs = std::filesystem;

}  // namespace

CertificateFile::CertificateFile(const Options& options, Console& console,
                                 std::vector<std::string> others)
    : options_(options), console_(console), query_(limits_of_proofs(options.query, out_of_time_)) {
  if (!is_wanted()) return;
  require_writable("--certificate", *options.certificate_file, options, std::move(others));
  // Rows hold the console themselves, and a run that only waits for one must be free to end.
  if (!options.rows_file) hold_.emplace(console);
  // After Ctrl-C, the answers that are finished still deserve their proofs, if those are quick.
  grace_ = std::jthread([this](const std::stop_token& over) {
    constexpr std::chrono::milliseconds tick{10};
    for (auto left = 200 * tick; left.count() > 0; std::this_thread::sleep_for(tick)) {
      if (over.stop_requested()) return;
      if (Console::stop()) left -= tick;
    }
    out_of_time_ = true;
  });
}

CertificateFile::~CertificateFile() {
  try {
    close();
  } catch (const Error& error) {
    console_.error(error.what());
  }
}

std::function<void()> CertificateFile::prove(const Oracle& oracle, const Record& record,
                                             const Claims& claims) {
  if (!is_wanted()) return {};
  std::vector<Claim> named = claims();
  for (Claim& claim : named) {
    claim.index = record.index;
    if (options_.id_column) claim.id = record.carried.front();
  }
  return [this, proofs = proofs_of(oracle, named)] { write(proofs); };
}

void CertificateFile::add(const Oracle& oracle, const Claims& claims) {
  if (!is_wanted()) return;
  write(proofs_of(oracle, claims()));
}

void CertificateFile::add(const Comparison& comparison, const std::string& second,
                          const Claim& claim) {
  if (!is_wanted()) return;
  write({Prover(comparison, second).prove(claim, query_)});
}

void CertificateFile::add(const Rule& rule, const RuleVerdict& verdict) {
  if (!is_wanted()) return;
  // Plain rules share their oracles, and so their provers.
  const Prover prover = rule.comparison ? Prover(rule) : prover_for(rule.oracle);
  write({prover.prove(claim_of(rule, verdict), query_)});
}

Status CertificateFile::finish(Status status) {
  if (!is_wanted()) return status;
  if (!writer_)
    console_.notice(*options_.certificate_file + " is not written, as there is no answer");
  close();
  if (weakened_ == 0) return status;
  console_.notice(fmt::format(
      "the proof of {} was cut short, so the certificate claims less than the answer. bbxp verify "
      "says what it leaves out.",
      report::counted(weakened_, "claim")));
  return status == Status::answered ? Status::undecided : status;
}

Prover CertificateFile::prover_for(const Oracle& oracle) {
  const std::lock_guard lock(mutex_);
  if (compiled_ != &oracle.compiled()) prover_.emplace(oracle);
  compiled_ = &oracle.compiled();
  const std::optional<double> offset = oracle.model().usage().offset;
  return offset ? prover_->with_offset(*offset) : *prover_;
}

std::vector<Proof> CertificateFile::proofs_of(const Oracle& oracle,
                                              const std::vector<Claim>& claims) {
  const Prover prover = prover_for(oracle);
  std::vector<Proof> proofs;
  proofs.reserve(claims.size());
  for (const Claim& claim : claims) proofs.push_back(prover.prove(claim, query_));
  return proofs;
}

void CertificateFile::write(const std::vector<Proof>& proofs) {
  if (!writer_) {
    if (!hold_) hold_.emplace(console_);
    // A new file is written in place, so that even a run that is killed leaves its proofs there.
    target_ = draft_ = *options_.certificate_file;
    if (std::error_code unknown; fs::is_regular_file(target_, unknown)) {
      target_ = fs::canonical(target_);
      draft_ = draft_beside(target_);
    }
    stream_ = create_file(draft_);
    writer_.emplace(stream_, options_.load);
  }
  for (const Proof& proof : proofs) {
    writer_->add(proof);
    if (!proof.complete) ++weakened_;
  }
}

void CertificateFile::close() {
  std::optional<CertificateWriter> writer = std::exchange(writer_, std::nullopt);
  if (!writer || !stream_) return;
  writer->finish();
  stream_.close();
  if (draft_ != target_) put_in_place(draft_, target_);
}

}  // namespace bbxp::cli
