#include "commands/comparisons.hpp"

#include "bbxp/model_file.hpp"
#include "files/certificate_file.hpp"
#include "request/two_models.hpp"
#include "run/inputs.hpp"
#include "run/row_loop.hpp"

namespace bbxp::cli {
namespace {

Comparison effect_of(const ComparisonFlags& given, const Oracle& oracle) {
  const Effect effect{features_named(oracle, given.effect), term_of(oracle, given.from),
                      term_of(oracle, given.to), given.rising};
  if (effect.features.empty()) {
    throw Error("--from, --to and --ratio need to know what is compared",
                "Add --effect FEATURE; --ratio also goes with --minus or --plus.");
  }
  return Comparison::effect(oracle, effect, {.ratio = given.ratio});
}

Comparison two_models_of(const ComparisonFlags& given, const std::string& file,
                         const Inputs& inputs, const Oracle& oracle, Console& console) {
  LoadOptions load = inputs.options().load;
  load.notice = [&](const std::string& message) { console.notice(file + ": " + message); };
  const Model second = load_model(file, load).with_usage(inputs.options().usage);
  return compare_models(oracle, second, given.plus.has_value(), {given.ratio, console.notices()});
}

report::Compared compared_by(const ComparisonFlags& given, const Inputs& inputs, Console& console) {
  const Oracle oracle = oracle_for(inputs, /*about_class=*/false);
  const std::optional<std::string>& file = given.minus ? given.minus : given.plus;
  report::Compared compared{
      inputs.subject(inputs.model(), oracle.options().output),
      file ? two_models_of(given, *file, inputs, oracle, console) : effect_of(given, oracle),
      inputs.options().model_file};
  if (file) compared.second_file = *file;
  compared.subject.margin = compared.comparison.margin();
  return compared;
}

}  // namespace

void declare_comparison(Flags& flags, ComparisonFlags& given) {
  flags.group("Two rows, or two models");
  flags.list("--effect", "FEATURE", "The change that this feature alone makes", given.effect);
  flags.list("--from", "COND", "A condition on it before the change", given.from);
  flags.list("--to", "COND", "A condition on it after the change", given.to);
  flags.value("--minus", "MODEL", "The difference from another model on the same row",
              [&given](Flags::Text text) { given.minus = text; });
  flags
      .value("--plus", "MODEL", "The sum with another model on the same row",
             [&given](Flags::Text text) { given.plus = text; })
      .excludes("--minus");
  for (const char* const name : {"--minus", "--plus"}) {
    flags.named(name).excludes("--effect").excludes("--from").excludes("--to");
  }
  flags.flag("--ratio", given.ratio, "Under log links: the ratio or product of the predictions")
      .excludes("--margin");
}

Status answer_comparison(const ComparisonFlags& given, const Options& options, Console& console,
                         const ComparisonQuestion& question) {
  const Inputs inputs(options, console.notices());
  if (!given.rising) note_missing_offset(inputs, console.notices());
  const report::Compared compared = compared_by(given, inputs, console);
  const Term term = term_of(compared.comparison.oracle(), options.where);
  const std::string second(compared.second_file);
  CertificateFile certificate(options, console, {second});

  ComparisonAnswer answer;
  answer_once(options, console, [&](const QueryOptions& query) {
    answer = question(compared, term, query);
    return answer.entry;
  });
  certificate.add(compared.comparison, second, answer.statistics, answer.claim);
  return certificate.finish(answer.status);
}

}  // namespace bbxp::cli
