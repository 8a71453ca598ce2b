#include "request/certificate_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "notation/layout.hpp"
#include "request/limits.hpp"
#include "text/files.hpp"

namespace bbxp::front {
namespace {

namespace fs = std::filesystem;

}  // namespace

CertificateFile::CertificateFile(const Request& request, Host& host)
    : request_(request), host_(host) {
  if (!is_wanted()) return;
  // After Ctrl-C, the answers that are finished still deserve their proofs, if those are quick.
  grace_ = std::jthread([this](const std::stop_token& over) {
    constexpr std::chrono::milliseconds tick{10};
    for (auto left = 30 * tick; left.count() > 0; std::this_thread::sleep_for(tick)) {
      if (over.stop_requested()) return;
      if (host_.stop()) left -= tick;
    }
    out_of_time_ = true;
  });
}

CertificateFile::~CertificateFile() {
  try {
    close();
  } catch (const Error& error) {
    host_.notice(error.what());
  }
}

Delivery CertificateFile::prove(const Oracle& oracle, const InputRow* row,
                                const QueryOptions& search, const Statistics& used,
                                const Claims& claims) {
  if (!is_wanted() || !claims) return [] {};
  std::vector<Claim> named = claims();
  for (Claim& claim : named) {
    if (row == nullptr) break;
    claim.index = row->index;
    claim.id = row->id;
  }
  return [this, proofs = prove_all(prover_for(oracle), named, search, used, out_of_time_)] {
    write(proofs);
  };
}

void CertificateFile::add(const Comparison& comparison, const Statistics& used,
                          const Claim& claim) {
  if (is_wanted())
    prove_and_write(Prover(comparison, request_.second_file.value_or("")), used, claim);
}

void CertificateFile::add(const Rule& rule, const RuleVerdict& verdict) {
  if (!is_wanted()) return;
  const Statistics used = std::visit([](const auto& either) { return either.statistics; }, verdict);
  // Plain rules share their oracles, and so their provers.
  prove_and_write(rule.comparison ? Prover(rule) : prover_for(rule.oracle), used,
                  claim_of(rule, verdict));
}

Status CertificateFile::finish(Status status) {
  if (!is_wanted()) return status;
  if (!writer_) {
    host_.notice(*request_.certificate_file + " is not written, as there is no " +
                 (absent_ > 0 ? "proof" : "answer"));
  }
  close();
  if (weakened_ + absent_ == 0) return status;
  if (weakened_ > 0) {
    host_.notice(
        fmt::format("the proof of {} was cut short, so the certificate claims less than the "
                    "answer. bbxp verify says what it leaves out.",
                    report::counted(weakened_, "claim")));
  }
  if (absent_ > 0) {
    host_.notice(
        fmt::format("the certificate lacks {}, as a limit came before the proof could begin",
                    report::counted(absent_, "claim")));
  }
  return status == Status::answered ? Status::undecided : status;
}

Prover CertificateFile::prover_for(const Oracle& oracle) {
  const std::lock_guard lock(mutex_);
  const auto known =
      std::ranges::find(provers_, &oracle.compiled(), [](auto& one) { return one.first; });
  if (known == provers_.end()) {
    constexpr std::size_t most_provers = 2;
    if (provers_.size() == most_provers) provers_.pop_back();
    provers_.emplace_front(&oracle.compiled(), oracle);
  } else {
    std::rotate(provers_.begin(), known, std::next(known));
  }
  const Prover& prover = provers_.front().second;
  const std::optional<double> offset = oracle.model().usage().offset;
  return offset ? prover.with_offset(*offset) : prover;
}

void CertificateFile::prove_and_write(const Prover& prover, const Statistics& used,
                                      const Claim& claim) {
  write(prove_all(prover, {&claim, 1}, limits_of_search(request_), used, out_of_time_));
}

void CertificateFile::write(const std::vector<Proof>& proofs) {
  for (const Proof& proof : proofs) {
    if (!proof.setting) {
      ++absent_;
      continue;
    }
    if (!writer_) open();
    writer_->add(proof);
    if (!proof.complete) ++weakened_;
  }
}

void CertificateFile::open() {
  hold_ = host_.hold();
  // A new file is written in place, so that even a run that is killed leaves its proofs there.
  const fs::path target = *request_.certificate_file;
  if (std::error_code unknown; fs::is_regular_file(target, unknown))
    draft_.emplace(fs::canonical(target));
  stream_ = create_file(draft_ ? draft_->path() : target);
  writer_.emplace(stream_, request_.load);
}

void CertificateFile::close() {
  std::optional<CertificateWriter> writer = std::exchange(writer_, std::nullopt);
  if (!writer || !stream_) return;
  writer->finish();
  stream_.close();
  if (draft_) draft_->put_in_place();
}

}  // namespace bbxp::front
