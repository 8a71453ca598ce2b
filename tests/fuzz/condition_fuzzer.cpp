// Whatever parses must be described by text that parses again.

#include <array>

#include "bbxp/domain_file.hpp"
#include "bbxp/oracle.hpp"
#include "support.hpp"

using namespace bbxp;

namespace {

Oracle oracle_with_domain(const Model& model) {
  return Oracle(model, {.domain = parse_domain("bbxp domain 1\n"
                                               "age: integer, 17 to 90\n"
                                               "grade: in {0 = low, 2 = \"very high\"}\n"
                                               "sex: one-hot {sex_F = F, sex_M = M}\n",
                                               model)});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::array oracles{Oracle(fuzz::mixed_model("f32")),
                                  oracle_with_domain(fuzz::mixed_model("f64"))};
  for (const Oracle& oracle : oracles) {
    const auto given =
        fuzz::unless_refused([&] { return oracle.parse(fuzz::as_text(data, size)); });
    if (!given) continue;
    const std::string text = oracle.describe(*given);
    const auto pasted = fuzz::unless_refused([&] { return oracle.parse(text); });
    fuzz::require(pasted && pasted->feature == given->feature, "cannot be pasted back: " + text);
  }
  return 0;
}
