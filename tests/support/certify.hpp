#pragma once

#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include "bbxp/certificate.hpp"

namespace bbxp::test {

inline std::string certificate_of(const std::vector<Proof>& proofs) {
  std::ostringstream text;
  CertificateWriter writer(text);
  for (const Proof& proof : proofs) writer.add(proof);
  writer.finish();
  return text.str();
}

inline std::vector<Finding> findings_of(const Model& model, const std::string& certificate) {
  std::istringstream text(certificate);
  Verifier verifier(model, text);
  std::vector<Finding> findings;
  while (std::optional<Finding> finding = verifier.next()) findings.push_back(std::move(*finding));
  return findings;
}

/// Proves every claim whole, and has the checker confirm it.
inline void expect_certified(const Oracle& oracle, const std::vector<Claim>& claims) {
  const Prover prover(oracle);
  std::vector<Proof> proofs;
  proofs.reserve(claims.size());
  for (const Claim& claim : claims) proofs.push_back(prover.prove(claim));
  const std::vector<Finding> findings = findings_of(oracle.model(), certificate_of(proofs));
  ASSERT_EQ(findings.size(), claims.size());
  for (std::size_t index = 0; index < claims.size(); ++index) {
    EXPECT_TRUE(findings[index].verified) << findings[index].fault << '\n'
                                          << proofs[index].text.substr(0, 2000);
    EXPECT_EQ(findings[index].claim.target, claims[index].target);
    EXPECT_EQ(findings[index].claim.guarantees, claims[index].guarantees);
    EXPECT_EQ(findings[index].claim.minimal, claims[index].minimal);
  }
}

}  // namespace bbxp::test
