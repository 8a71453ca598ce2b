#include "request/two_models.hpp"

#include "model/usage.hpp"

namespace bbxp::request {

Comparison compare_models(const Oracle& oracle, const Model& second, bool is_sum,
                          const ComparisonOptions& options) {
  if (is_sum && oracle.model().usage().offset)
    options.notice("in a sum, --offset applies to the first model only");
  Comparison comparison = (is_sum ? Comparison::plus : Comparison::minus)(
      oracle, with_offset_beside(oracle.model(), second, is_sum), options);
  if (comparison.margin() && !oracle.options().margin) {
    options.notice(
        "behind a link, two models are compared by their margins, not their predictions. Under log "
        "links, --ratio asks about the predictions.");
  }
  return comparison;
}

}  // namespace bbxp::request
