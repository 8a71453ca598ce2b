// The questions about effects and about two models.

#include "binding.hpp"
#include "certificates.hpp"
#include "report/difference.hpp"
#include "request/questions.hpp"
#include "request/two_models.hpp"

namespace bbxp::python {
namespace {

/// It owns all that the writers refer to.
struct Pair {
  Compiled first;
  Comparison comparison;
  std::string first_name{};
  std::string second_name{};

  [[nodiscard]] report::Compared compared() const {
    report::Compared compared{first.subject(), comparison, first_name, second_name};
    compared.subject.margin = comparison.margin();
    return compared;
  }
};

using Texts = std::vector<std::string>;

Pair effect_pair(const Compiled& compiled, const Texts& features, const Texts& from,
                 const Texts& to, bool rising, bool ratio) {
  const Oracle& oracle = compiled.oracle;
  const Effect effect{request::features_named(oracle, features), request::term_of(oracle, from),
                      request::term_of(oracle, to), rising};
  return {compiled, Comparison::effect(oracle, effect, {.ratio = ratio})};
}

Pair model_pair(const Compiled& compiled, const Model& second,
                const std::pair<std::string, std::string>& names, bool plus, bool ratio,
                Watch& watch) {
  return {compiled, request::compare_models(compiled.oracle, second, plus, {ratio, watch.notice()}),
          names.first, names.second};
}

request::Options comparison_options(const Words& words) {
  request::Options options;
  request::Flags flags(options);
  read_words(words, flags.term().interval().threads().limits().loading().certificate());
  return options;
}

/// A check if the words give an interval, and otherwise a range.
Answer ask_pair(const Pair& pair, const Words& words, Watch& watch) {
  const request::Options options = comparison_options(words);
  const Oracle& oracle = pair.comparison.oracle();
  const Term term = request::term_of(oracle, options.where);
  const QueryOptions query = watch.watched(request::limits_of_search(options));
  // The term of two models may speak of features that the first one lacks.
  const std::optional<Term> own =
      pair.comparison.kind() == Comparison::Kind::effect ? std::optional(term) : std::nullopt;
  const auto certify = [&](const Claim& claim, const Statistics& used) {
    with_certificate(options, watch, [&](const AddProofs& add) {
      if (!add) return;
      const Prover prover(pair.comparison, pair.second_name);
      add(request::prove_all(prover, {&claim, 1}, query, used, watch.cancelled));
    });
  };
  if (const std::optional<Interval>& interval = options.target.interval) {
    const DifferenceVerdict found = check(pair.comparison, term, *interval, query);
    certify(claim_of(found), found.statistics);
    return {[=](report::Format format) {
              return report::difference_verdict(format, pair.compared(), found);
            },
            own};
  }
  const DifferenceRange found = range(pair.comparison, term, query);
  certify(claim_of(found), found.statistics);
  return {[=](report::Format format) {
            return report::difference_range(format, pair.compared(), found);
          },
          own};
}

Answer rank_all_effects(const Compiled& compiled, const Words& words, bool ratio, Watch& watch) {
  const request::Options options = comparison_options(words);
  const Oracle& oracle = compiled.oracle;
  const Term term = request::term_of(oracle, options.where);
  if (oracle.attributes().empty()) throw Error("the model has no features");
  const QueryOptions query = watch.watched(request::limits_of_search(options));
  const std::vector<RankedEffect> effects = rank_effects(oracle, term, {.ratio = ratio}, query);
  with_certificate(options, watch, [&](const AddProofs& add) {
    if (!add) return;
    for (const auto& [feature, found] : effects) {
      const Prover prover(Comparison::effect(oracle, {{feature}}, {.ratio = ratio}));
      add(request::prove_all(prover, std::array{claim_of(found)}, query, found.statistics,
                             watch.cancelled));
    }
  });
  return {[=](report::Format format) {
            return report::ranked_effects(format, compiled.subject(), compiled.oracle, ratio,
                                          effects);
          },
          term};
}

}  // namespace

void bind_comparisons(nb::module_& module) {
  nb::class_<Pair>(module, "Pair").def("ask", ask_pair, WithoutGil());
  module.def("effect", effect_pair, WithoutGil());
  module.def("two_models", model_pair, WithoutGil());
  module.def("effects", rank_all_effects, WithoutGil());
}

}  // namespace bbxp::python
