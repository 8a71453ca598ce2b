#pragma once

#include "bbxp/certificate.hpp"
#include "binding.hpp"
#include "request/limits.hpp"

namespace bbxp::python {

using AddProofs = std::function<void(const std::vector<Proof>&)>;
/// Runs `work`, whose proofs go to the certificate that the options name. If they name none, it
/// gets an empty function.
void with_certificate(const request::Options& options, Watch& watch,
                      const std::function<void(const AddProofs&)>& work);

}  // namespace bbxp::python
