#include "certificates.hpp"

#include <algorithm>

#include "report/finding.hpp"
#include "text/files.hpp"

namespace bbxp::python {
namespace {

/// Each claim's finding, and then their summary.
std::pair<std::vector<Answer>, std::string> verify_claims(
    const Model& model, const std::filesystem::path& certificate,
    const std::map<std::string, Model>& seconds, Watch& watch) {
  std::ifstream stream = open_file(certificate);
  Verifier verifier(model, stream);
  for (const auto& [name, second] : seconds) verifier.add_second(name, second);
  report::FindingWriter text(report::Format::text, {});
  report::FindingWriter json(report::Format::json, {});
  std::vector<Answer> answers;
  for (std::optional<Finding> finding; !watch.cancelled && (finding = verifier.next());)
    answers.push_back(written_answer(json.add(*finding), text.add(*finding)));
  if (answers.empty())
    throw Error({.file = certificate, .cause = "the certificate holds no claim"});
  return {std::move(answers), text.summary()};
}

}  // namespace

void with_certificate(const request::Options& options, Watch& watch,
                      const std::function<void(const AddProofs&)>& work) {
  if (!options.certificate_file) return work({});
  replace_file(*options.certificate_file, [&](std::ostream& stream) {
    CertificateWriter writer(stream, options.load);
    work([&](const std::vector<Proof>& proofs) {
      for (const Proof& proof : proofs) writer.add(proof);
      if (!std::ranges::all_of(proofs, &Proof::complete))
        watch.notice()(
            "a limit cut a proof short, so the certificate claims less than the answer.");
    });
    writer.finish();
  });
}

void bind_certificates(nb::module_& module) { module.def("verify", verify_claims, WithoutGil()); }

}  // namespace bbxp::python
