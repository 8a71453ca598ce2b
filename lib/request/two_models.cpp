#include "request/two_models.hpp"

namespace bbxp::request {

Comparison compare_models(const Oracle& oracle, const Model& second, bool is_sum,
                          const ComparisonOptions& options) {
  const std::optional<double>& offset = oracle.model().usage().offset;
  Usage usage = second.usage();
  // A sum, such as frequency and severity, has one exposure.
  usage.offset = is_sum ? std::nullopt : offset;
  if (is_sum && offset) options.notice("in a sum, --offset applies to the first model only");
  Comparison comparison =
      (is_sum ? Comparison::plus : Comparison::minus)(oracle, second.with_usage(usage), options);
  if (comparison.margin() && !oracle.options().margin) {
    options.notice(
        "behind a link, two models are compared by their margins, not their predictions. Under log "
        "links, --ratio asks about the predictions.");
  }
  return comparison;
}

}  // namespace bbxp::request
