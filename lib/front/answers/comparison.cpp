// The questions about effects and about two models.

#include "answers/answers.hpp"
#include "model/usage.hpp"
#include "report/difference.hpp"
#include "request/options.hpp"
#include "request/targets.hpp"

namespace bbxp::front {
namespace {

Comparison effect_of(const Request& request, const Oracle& oracle) {
  const Effect effect{features_named(oracle, request.effect), term_of(oracle, request.from),
                      term_of(oracle, request.to), request.rising};
  if (effect.features.empty()) {
    throw Error("`from`, `to` and `ratio` need to know what is compared",
                "Add `effect=FEATURE`; `ratio` also goes with `minus` or `plus`.");
  }
  return Comparison::effect(oracle, effect, {.ratio = request.ratio});
}

/// The second model gets the offset that the first one's implies.
Comparison two_models_of(const Request& request, const Oracle& oracle, Host& host) {
  const bool is_sum = request.given.contains("plus");
  const Model second = with_offset_beside(oracle.model(), host.second_model(), is_sum);
  if (is_sum && oracle.model().usage().offset)
    host.notice("in a sum, `offset` applies to the first model only");
  Comparison comparison = (is_sum ? Comparison::plus : Comparison::minus)(
      oracle, second, {request.ratio, host.notices()});
  if (comparison.margin() && !oracle.options().margin) {
    host.notice(
        "behind a link, two models are compared by their margins, not their predictions. Under log "
        "links, `ratio` asks about the predictions.");
  }
  return comparison;
}

}  // namespace

Status answer_comparison(Run& run) {
  const Request& request = run.request;
  const Comparison comparison = request.second_file ? two_models_of(request, run.oracle(), run.host)
                                                    : effect_of(request, run.oracle());
  const Term term = term_of(comparison.oracle(), request.where);
  return run.answer([&](const SharedCase& about, const QueryOptions& limits) {
    const auto reply = [&](const auto& found, auto write, Status status) {
      const auto entry = [=, first = request.model_file,
                          second = request.second_file.value_or("")](report::Format format) {
        report::Compared compared{about->subject(), comparison, first, second};
        compared.subject.margin = comparison.margin();
        return write(format, compared, found);
      };
      const auto prove = [&run, &comparison, found] {
        run.certificate.add(comparison, found.statistics, claim_of(found));
      };
      // The term of two models may speak of features that the first one lacks.
      return Reply{.answer = {entry, request.second_file ? std::nullopt : std::optional(term)},
                   .afterwards = {prove},
                   .status = status};
    };
    if (!request.target.interval)
      return reply(range(comparison, term, limits), report::difference_range, Status::answered);
    const DifferenceVerdict found = check(comparison, term, *request.target.interval, limits);
    return reply(found, report::difference_verdict, status_of(found.holds));
  });
}

Status answer_effects(Run& run) {
  const Oracle& oracle = run.oracle();
  const Term term = term_of(oracle, run.request.where);
  if (oracle.attributes().empty()) throw Error("the model has no features");
  const bool ratio = run.request.ratio;
  const std::string option = spelled("`effect`", run.request.spelling);
  return run.answer([&](const SharedCase& about, const QueryOptions& limits) {
    const std::vector<RankedEffect> effects = rank_effects(oracle, term, {ratio}, limits);
    const auto write = [=](report::Format format) {
      return report::ranked_effects(format, about->subject(), about->oracle, ratio, effects,
                                    option);
    };
    // Each feature is paired again, since all the pairings together could fill the memory.
    const auto prove = [&, effects] {
      if (!run.certificate.is_wanted()) return;
      for (const auto& [feature, found] : effects) {
        run.certificate.add(Comparison::effect(oracle, {{feature}}, {ratio}), found.statistics,
                            claim_of(found));
      }
    };
    return Reply{.answer = {write, term}, .afterwards = {prove}};
  });
}

}  // namespace bbxp::front
