#pragma once

#include "bbxp/certificate.hpp"
#include "binding.hpp"

namespace bbxp::python {

/// `answer` has the limits of the answer that makes the claim.
Proof prove(const Prover& prover, const Claim& claim, const QueryOptions& answer);

using AddProof = std::function<void(const Proof&)>;
/// Runs `work`, whose proofs go to the certificate that the options name. If they name none, it
/// gets an empty function.
void with_certificate(const request::Options& options, Watch& watch,
                      const std::function<void(const AddProof&)>& work);

}  // namespace bbxp::python
