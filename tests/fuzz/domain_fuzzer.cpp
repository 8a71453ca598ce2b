// Whatever parses must be written as text that parses again, and must compile or be refused.

#include "bbxp/domain_file.hpp"
#include "bbxp/oracle.hpp"
#include "support.hpp"

using namespace bbxp;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Model model = fuzz::mixed_model("f32");
  const auto domain =
      fuzz::unless_refused([&] { return parse_domain(fuzz::as_text(data, size), model); });
  if (!domain) return 0;
  const std::string text = to_text(*domain, model);
  fuzz::require(to_text(parse_domain(text, model), model) == text, "changes when read: " + text);
  fuzz::unless_refused([&] { return Oracle(model, {.domain = *domain}); });
  return 0;
}
