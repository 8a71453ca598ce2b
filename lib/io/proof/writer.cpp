#include <ostream>

#include "bbxp/certificate.hpp"
#include "proof/lines.hpp"

namespace bbxp {

CertificateWriter::CertificateWriter(std::ostream& stream, const LoadOptions& load)
    : stream_(stream) {
  write(proof::header_line(load));
}

void CertificateWriter::add(const Proof& proof) {
  if (!proof.setting && !proof.complete) return;
  if (!proof.setting) throw Error("the proof is not from a Prover");
  if (proof.setting != setting_) write(*(setting_ = proof.setting));
  write(proof.text);
  ++claims_;
}

void CertificateWriter::finish() { write(proof::end_line(claims_)); }

void CertificateWriter::write(const std::string& text) {
  if (!stream_.write(text.data(), std::ssize(text)).flush())
    throw Error("cannot write the certificate", "Check that the disk has room.");
}

}  // namespace bbxp
