// A program against the library of release 0.1. Never edit it: it must always build and pass.
// It runs in a scratch folder that holds a copy of examples/.

#include <atomic>
#include <bbxp/bbxp.hpp>
#include <chrono>
#include <iostream>
#include <sstream>
#include <stdexcept>

#define REQUIRE(...) require(static_cast<bool>(__VA_ARGS__), __LINE__)

namespace {

using namespace std::chrono_literals;
using Features = std::vector<std::size_t>;

void require(bool holds, int line) {
  if (!holds) throw std::logic_error("line " + std::to_string(line) + " does not hold");
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

constexpr std::size_t income = 0;
constexpr std::size_t status = 1;
constexpr std::size_t married = 2;
constexpr bbxp::Interval enough{.lo = 2000};

bbxp::Model stump() {
  const bbxp::Node split{.feature = 0,
                         .threshold = 2000,
                         .categories = {},
                         .left = 1,
                         .right = 2,
                         .missing_goes_left = true,
                         .zero_is_missing = false};
  return bbxp::Model(bbxp::Ensemble{
      .features = {{.name = "income",
                    .kind = bbxp::Feature::Kind::numerical,
                    .labels = {},
                    .label_type = bbxp::LabelType::text,
                    .unseen = bbxp::Feature::Unseen::error,
                    .never_missing = false}},
      .trees = {{.nodes = {split, {.value = -1}, {.value = 1}}, .output = 0}},
      .base = {0},
      .arithmetic = {.input = bbxp::Precision::f32,
                     .zero_band = 0,
                     .test = bbxp::Arithmetic::Test::less_equal,
                     .floor_codes = false,
                     .sum = bbxp::Precision::f64,
                     .base_last = false,
                     .scale = 1,
                     .offset_replaces_base = false,
                     .output = bbxp::Precision::f64},
      .link =
          {.function = bbxp::Link::Function::identity, .divisor = 1, .slope = 1, .mirrored = false},
      .classes = {.labels = {"no", "yes"},
                  .label_type = bbxp::LabelType::text,
                  .threshold = 0,
                  .by_margin = false},
      .missing = 9999,
      .transform = {},
      .origin = "A stump"});
}

void models() {
  const bbxp::Model model = bbxp::parse_model(bbxp::to_json(stump()));
  REQUIRE(model.has_names() && model.is_classifier() && model.outputs() == 1);
  REQUIRE(model.ensemble().trees[0].nodes[1].is_leaf() && model.usage().missing == 9999);
  REQUIRE(model.predict(bbxp::Row{9999}).class_index == 0U);
  const bbxp::Usage usage{
      .offset = 2,
      .missing = {},
      .transform = {.function = bbxp::Transform::Function::linear, .slope = 10, .intercept = 1}};
  const bbxp::Prediction prediction = model.with_usage(usage).predict(bbxp::Row{3000});
  REQUIRE(prediction.margins[0] == 3 && prediction.values[0] == 31);
  REQUIRE(bbxp::check(bbxp::Oracle(model), {}, bbxp::Class{.index = 1}).holds == false);

  bbxp::save_model(model.with_names({"pay"}), "stump.json");
  const bbxp::LoadOptions load{
      .trees = bbxp::LoadOptions::Trees::as_saved, .codes = false, .notice = {}};
  REQUIRE(bbxp::load_model("stump.json", load).features()[0].name == "pay");
  bbxp::Problem problem;
  try {
    bbxp::load_model("absent.json");
  } catch (const bbxp::Error& error) {
    problem = error.problem();
  }
  REQUIRE(problem.file == "absent.json" && problem.place.empty());
  REQUIRE(has(bbxp::Error(problem.cause, problem.remedy).what(), problem.cause.c_str()));
}

void tables_and_domains(const bbxp::Model& model) {
  std::istringstream table("name,income,status,married\nAda,2200,employed,1\nBo,2500,employed,0\n");
  const bbxp::TableOptions options{.by_position = false,
                                   .no_header = false,
                                   .carry = {"name"},
                                   .carry_numbers = {},
                                   .domain = {},
                                   .notice = {}};
  bbxp::RowReader reader(table, "people", model, options);
  const bbxp::Record record = reader.next().value();
  REQUIRE(record.index == 0 && record.line == 2 && record.carried[0] == "Ada");
  REQUIRE(record.row == bbxp::Row{2200, 0, 1} && !record.problem && !record.all_empty);
  REQUIRE(!bbxp::draft_domain(reader).empty() && reader.model().has_names());

  const bbxp::Domain domain{.assumptions = {{.feature = income,
                                             .min = 2001,
                                             .max = 3000,
                                             .integer = true,
                                             .never_missing = true,
                                             .categories = {}}},
                            .groups = {}};
  bbxp::save_domain(bbxp::parse_domain(bbxp::to_text(domain, model), model), model, "loan.domain");
  const bbxp::Oracle oracle(
      model, {.domain = bbxp::load_domain("loan.domain", model), .output = 0, .margin = false});
  REQUIRE(bbxp::range(oracle).min.value == 1500 && oracle.options().output == 0U);
}

void terms(const bbxp::Oracle& oracle, const bbxp::Row& row) {
  const bbxp::Condition rich{.feature = oracle.feature("income"),
                             .kind = bbxp::Condition::Kind::between,
                             .lower = bbxp::Bound{.value = 2000, .inclusive = false},
                             .upper = {},
                             .categories = {},
                             .missing = false};
  REQUIRE(oracle.parse("income > 2000") == rich && oracle.describe(rich) == "income > 2000");
  REQUIRE(oracle.parse_term("income > 2000 and married = 1").size() == 2);
  REQUIRE(oracle.covers({rich}, row) && oracle.describe(row, status) == "self-employed");
  REQUIRE(oracle.label(status, 0) == "employed" && oracle.features().size() == 3);
  REQUIRE(oracle.attributes() == Features{income, status, married});
  REQUIRE(oracle.keep(row, Features{income}) ==
          oracle.keep_all_but(row, Features{status, married}));
  REQUIRE(oracle.spread() == 2600 && oracle.radius(row, 10) == bbxp::Interval::around(2000, 260));
  REQUIRE(oracle.predict(row) == 2000 && oracle.with_offset(1).predict(row) == 2001);
}

void queries(const bbxp::Oracle& oracle, const bbxp::Row& row) {
  const std::atomic<bool> cancel = false;
  const bbxp::QueryOptions options{
      .time_limit = 1h,
      .work_limit = 1000,
      .threads = 1,
      .cancel = &cancel,
      .progress = [](const bbxp::Progress& progress) { REQUIRE(progress.fraction <= 1); },
      .order = bbxp::QueryOptions::Order::input};
  const bbxp::Explanation why = bbxp::explain(oracle, row, bbxp::Interval::at_least(2000), options);
  REQUIRE(why.prediction == 2000 && std::get<bbxp::Interval>(why.target).contains(2500));
  REQUIRE(why.term.size() == 2 && why.minimal && why.order.size() == 3 &&
          why.stop == bbxp::Stop::done);
  const bbxp::Statistics& work = why.statistics;
  REQUIRE(work.calls > 0 && work.nodes < 1000 && work.seconds >= 0);

  const bbxp::Range range = bbxp::range(oracle, why.term, row, options);
  REQUIRE(range.exact && range.term == why.term && range.min.bound == 2000);
  REQUIRE(oracle.predict(range.max.witness) == range.max.value);
  const bbxp::Verdict verdict = bbxp::check(oracle, why.term, bbxp::Interval::at_most(2400));
  REQUIRE(verdict.holds == false && oracle.covers(verdict.term, verdict.witness.value()));
  REQUIRE(std::get<bbxp::Interval>(verdict.target).hi == 2400);

  bbxp::Inquiry inquiry(oracle, why.term);
  inquiry.drop(status);
  REQUIRE(inquiry.check(enough).holds == false && inquiry.term().size() == 1);
  inquiry.set(oracle.parse("status = employed"));
  REQUIRE(inquiry.range().min.value == 2000);

  int left = 3;
  double total = 0;
  bbxp::answer_in_order(
      2, [&] { return left-- > 0 ? std::optional(row) : std::nullopt; },
      [&](const bbxp::Row& item) { return oracle.predict(item); },
      [&](double value) { total += value; });
  REQUIRE(total == 6000);
}

void preferences(const bbxp::Oracle& oracle, const bbxp::Row& row) {
  const std::vector<bbxp::Row> rows{row, {3500, 0, 0}, {500, 1, 0}};
  const bbxp::Preferences wanted{.keep = {income},
                                 .avoid = {married},
                                 .smallest = true,
                                 .all = 5,
                                 .weights = {{status, 2}},
                                 .data = bbxp::Data(oracle, rows),
                                 .most_general = true,
                                 .within = {}};
  REQUIRE(wanted.data->size() == 3 && wanted.data->outside_domain() == 0);
  const bbxp::ConciseExplanation why = bbxp::explain_concisely(oracle, row, enough, wanted);
  REQUIRE(why.exists == true && !why.witness && why.neighbourhood.empty());
  REQUIRE(why.local_term == why.explanation.term && why.covered == 2 && why.most_general);
  REQUIRE(why.smallest && why.total_weight == 3 && why.bound == 3);
  REQUIRE(why.all.complete && why.all.sets.size() == 1 &&
          why.all.in_all == Features{income, status});
  REQUIRE(why.all.in_none == Features{married} &&
          bbxp::claims_of(oracle, row, why, wanted)[0].guarantees);

  std::vector sections{bbxp::page_section(oracle, row, why)};
  sections[0].id = "Ada";
  REQUIRE(sections[0].tradeoff && sections[0].counterfactual && bbxp::most_page_sections >= 500);
  const bbxp::PageOptions page{.model_name = "loan",
                               .domain_name = "",
                               .data_name = "people",
                               .data = rows,
                               .preferences = wanted,
                               .warnings = {"A draft"}};
  REQUIRE(has(bbxp::to_html(oracle, sections, page), "A draft"));
}

void changes(const bbxp::Oracle& oracle, const bbxp::Row& row) {
  const bbxp::CounterfactualOptions wanted{.leave = true,
                                           .cost = bbxp::CounterfactualOptions::Cost::features,
                                           .keep = {status},
                                           .only_up = {},
                                           .only_down = {income},
                                           .where = {},
                                           .no_missing = true,
                                           .scales = bbxp::scales(oracle)};
  const bbxp::Counterfactual found = bbxp::counterfactual(oracle, row, enough, wanted);
  REQUIRE(found.optimal && found.leave && found.changed == Features{income} && found.bound == 1);
  REQUIRE(found.prediction == 1500 && found.witness.value()[income] == 2000 && found.distance > 0);
  REQUIRE(!bbxp::claim_of(oracle, found, wanted).left_out.empty());

  const bbxp::Tradeoff curve = bbxp::tradeoff(oracle, row, {.max_features = 1, .best = true});
  const bbxp::TradeoffStep& step = curve.steps.at(1);
  REQUIRE(curve.prediction == 2000 && step.features == Features{income} && step.best);
  REQUIRE(step.range.max.bound == 2250 && bbxp::claims_of(oracle, row, curve).size() == 2);

  const bbxp::Term term = bbxp::widen(oracle, step.range.term, income, bbxp::Edge::upper, 1);
  REQUIRE(term == bbxp::widen(oracle, step.range.term, oracle.parse("income > 3000")));
  REQUIRE(bbxp::narrow(oracle, term, row, income) == step.range.term);
  const bbxp::Assessment first = bbxp::assess(oracle, term, enough, row);
  REQUIRE(first.verdict.holds == false && first.range.value().min.value == 1500);
  REQUIRE(bbxp::reassess(oracle, first, bbxp::Interval{1500, 2500}, row).verdict.holds == true);
  const bbxp::Drop drop = bbxp::rank_drops(oracle, term, enough, row).at(0);
  REQUIRE(drop.feature == income && drop.without.range.value().min.value == -100);
}

void comparisons(const bbxp::Oracle& oracle) {
  const bbxp::Effect marriage{.features = {married},
                              .from = {oracle.parse("married = 0")},
                              .to = {oracle.parse("married = 1")},
                              .rising = false};
  const auto effect = bbxp::Comparison::effect(oracle, marriage, {.ratio = false, .notice = {}});
  REQUIRE(effect.kind() == bbxp::Comparison::Kind::effect && !effect.margin());
  const bbxp::DifferenceRange range = bbxp::range(effect);
  const bbxp::DifferenceEnd& end = range.max;
  REQUIRE(range.exact && range.within_noise && range.min.bound == -250 && end.value == 400);
  REQUIRE(effect.oracle().predict(end.witness) == end.first &&
          oracle.predict(end.other) == end.second);
  const bbxp::DifferenceVerdict verdict = bbxp::check(effect, {}, bbxp::Interval::at_least(0));
  REQUIRE(verdict.holds == false && verdict.breach.value().value < verdict.interval.lo &&
          !verdict.worst);
  REQUIRE(bbxp::Prover(effect).prove(bbxp::claim_of(range)).complete &&
          !bbxp::claim_of(verdict).guarantees);

  const bbxp::RankedEffect greatest = bbxp::rank_effects(oracle).at(0);
  REQUIRE(greatest.feature == income && greatest.range.max.value == 2250);
  REQUIRE(bbxp::range(bbxp::Comparison::minus(oracle, oracle.model())).max.bound == 0);
  REQUIRE(bbxp::range(bbxp::Comparison::plus(oracle, oracle.model())).max.bound == 5000);
}

void certificates(const bbxp::Oracle& oracle, const bbxp::Row& row) {
  std::stringstream file;
  bbxp::CertificateWriter writer(file);
  const bbxp::Prover prover(oracle);
  const bbxp::Proof proof =
      prover.prove(bbxp::claim_of(oracle, row, bbxp::explain(oracle, row, enough)));
  REQUIRE(proof.complete && proof.claim.minimal && proof.claim.examples.at(0).prediction == 2000);
  writer.add(proof);
  writer.add(prover.prove(bbxp::claim_of(bbxp::range(oracle))));
  writer.add(prover.prove(bbxp::claim_of(bbxp::check(oracle, {}, enough))));
  writer.add(prover.with_offset(100).prove(
      {.term = {}, .target = bbxp::Interval{0, 2600}, .guarantees = true}));
  writer.finish();

  bbxp::Verifier verifier(oracle.model(), file);
  verifier.add_second("unused", oracle.model());
  int verified = 0;
  while (const std::optional<bbxp::Finding> finding = verifier.next()) {
    const bbxp::Setting& setting = finding->setting;
    REQUIRE(finding->fault.empty() && !finding->renamed && !setting.comparison &&
            setting.domain.empty());
    if (finding->verified) ++verified;
  }
  REQUIRE(verified == 4 && !verifier.load_options().codes);
  REQUIRE(
      bbxp::Verifier("examples/loan.json", "examples/loan.certificate").next().value().verified);
}

void rules(const bbxp::Model& model) {
  const bbxp::RulesOptions options{
      .domain = {}, .load = {}, .second_model = [&](const std::string& name) {
        return bbxp::SecondModel{.model = model, .file = {.name = name, .sha256 = "0"}};
      }};
  bbxp::SignOff record{
      .model = bbxp::fingerprint("examples/loan.json"),
      .rules = bbxp::parse_rules(
          "bbxp rules 1\nrule Capped\nat most 2500\nrule Same\nminus old\nwithin 0\n", model,
          options)};
  for (const bbxp::Rule& rule : record.rules.rules) {
    const bbxp::RuleVerdict& verdict = record.verdicts.emplace_back(bbxp::check(rule));
    REQUIRE(bbxp::holds(verdict) == true && rule.line > 1 && !rule.clauses.empty());
    REQUIRE(bbxp::Prover(rule).prove(bbxp::claim_of(rule, verdict)).claim.id == rule.name);
  }
  REQUIRE(bbxp::holds(record) == true && record.model.sha256.size() == 64);
  REQUIRE(has(bbxp::to_json(record), "Same") && has(bbxp::to_junit(record), "Same") &&
          has(bbxp::to_html(record), "Same"));
  std::size_t mistakes = 0;
  try {
    bbxp::load_rules("examples/diabetes.rules", model);
  } catch (const bbxp::RulesError& error) {
    mistakes = error.problems().size();
  }
  REQUIRE(mistakes > 1);
}

void learning() {
  std::istringstream table("id,x,y\n1,1,10\n2,2,10\n3,3,30\n4,-9,30\n");
  const bbxp::Dataset data = bbxp::read_dataset(table, "points",
                                                {.target = "y",
                                                 .task = bbxp::DatasetOptions::Task::regression,
                                                 .ignore = {"id"},
                                                 .numerical = {"x"},
                                                 .categorical = {},
                                                 .boolean = {},
                                                 .no_header = false,
                                                 .missing = -9,
                                                 .notice = {}});
  REQUIRE(data.columns.at(0).feature.name == "x" && data.target.values.size() == 4 &&
          data.missing == -9);
  const bbxp::Fit tree = bbxp::fit(data, {.learner = bbxp::FitOptions::Learner::tree,
                                          .max_depth = 2,
                                          .min_split = 2,
                                          .min_leaf = 1,
                                          .min_improvement = 0,
                                          .criterion = bbxp::FitOptions::Criterion::squared_error,
                                          .alpha = 0,
                                          .folds = 0,
                                          .pruning_path = true,
                                          .surrogates = 0,
                                          .holdout = 0});
  REQUIRE(tree.model.predict(bbxp::Row{-9}).values[0] == 30 && tree.importances[0] == 1);
  REQUIRE(tree.training.rows == 4 && tree.training.error == 0 && tree.training.r_squared == 1);
  const bbxp::PruningStep& root = tree.pruning_path.back();
  REQUIRE(root.leaves == 1 && root.impurity == 100 && root.alpha > tree.alpha && !root.cv_error);

  const bbxp::Fit boosted =
      bbxp::fit(bbxp::read_dataset("examples/diabetes-all.csv", {.target = "progression"}),
                {.rounds = 5,
                 .learning_rate = 0.5,
                 .max_leaves = 4,
                 .subsample = 0.9,
                 .early_stopping = 0,
                 .validation = 0.1,
                 .holdout = 0.5,
                 .refit = false,
                 .seed = 1,
                 .threads = 1,
                 .cancel = nullptr,
                 .progress = {},
                 .notice = {}});
  REQUIRE(boosted.held_out.value().rows == 221 && boosted.held_out_rows.size() == 221);
}

void milp(const bbxp::Oracle& oracle) {
  std::ostringstream end;
  bbxp::write_lp(end, oracle, {}, bbxp::End::max);
  std::ostringstream check;
  bbxp::write_lp(check, oracle, {}, enough,
                 {.formulation = bbxp::LpOptions::Formulation::paper, .epsilon = 0.5});
  REQUIRE(has(end.str(), "Subject To") && has(check.str(), "Subject To"));
}

}  // namespace

int main() try {
  const bbxp::Model model = bbxp::load_model("examples/loan.json");
  const bbxp::Oracle oracle(model);
  const bbxp::Row row = bbxp::read_rows("examples/loan.csv", model).at(0);
  models();
  tables_and_domains(model);
  terms(oracle, row);
  queries(oracle, row);
  preferences(oracle, row);
  changes(oracle, row);
  comparisons(oracle);
  certificates(oracle, row);
  rules(model);
  learning();
  milp(oracle);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
