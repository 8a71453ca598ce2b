// Seeded changes to certificates about comparisons. Whatever the checker accepts must be true.

#include <map>
#include <nlohmann/json.hpp>

#include "difference/effect_truth.hpp"
#include "difference/judge.hpp"

namespace bbxp::test {
namespace {

using Json = nlohmann::json;

/// A true claim about a random effect or pair of models, with its proof.
class Forgery {
 public:
  explicit Forgery(std::uint32_t seed)
      : engine_(seed),
        random_(random_case(seed, {.domain = seed % 3 == 0})),
        second_(with_other_leaves(random_.model, 8)) {
    const Oracle oracle(random_.model, random_.options);
    const std::size_t feature = random_.axes[engine_() % random_.axes.size()].feature;
    Effect effect{{feature}};
    Term term = random_term(random_, engine_);
    if (seed % 4 == 1 && feature < random_.model.features().size()) {
      effect.rising = random_.model.features()[feature].kind != Feature::Kind::categorical;
    }
    const auto on_feature = [&](const Condition& one) { return one.feature == feature; };
    if (!effect.rising) std::ranges::copy_if(term, std::back_inserter(effect.to), on_feature);
    std::erase_if(term, on_feature);
    const Comparison comparison =
        seed % 4 == 0 ? Comparison::minus(oracle, second_) : Comparison::effect(oracle, effect);
    const Claim claim = claim_of(range(comparison, term, {.threads = 1}));
    std::istringstream stream(certificate_of({Prover(comparison).prove(claim)}));
    for (std::string line; std::getline(stream, line);) lines_.push_back(Json::parse(line));
  }

  void reseed(std::uint32_t turn) { engine_.seed(engine_() + turn); }

  // Each returns whether it found something to change.

  bool narrow_interval() {
    const std::size_t end = engine_() % 2;
    Json& number = claim()["target"][end];
    if (!number.is_number()) return false;
    number = std::nextafter(number.get<double>(), end == 0 ? infinity : -infinity);
    claim().erase("examples");  // They would give it away.
    return true;
  }

  bool drop_condition() {
    Json& term = comparison().contains("to") ? comparison()["to"] : claim()["term"];
    if (term.empty()) return false;
    term.erase(engine_() % term.size());
    return true;
  }

  bool change_question() {
    Json& compared = comparison();
    if (compared["kind"] == "minus") {
      compared["kind"] = "plus";
    } else if (compared.contains("to")) {
      compared["from"] = compared["to"];
      compared.erase("to");
    } else if (compared.erase("rising") == 0) {
      compared["features"][0] = random_.axes[engine_() % random_.axes.size()].feature;
    }
    claim().erase("examples");
    return true;
  }

  bool change_leaf() {
    Model& model = comparison()["kind"] == "minus" && engine_() % 2 == 0 ? second_ : random_.model;
    model = with_other_leaves(model, 1);
    claim().erase("examples");
    return true;
  }

  bool move_example() {
    Json& example = claim()["examples"][engine_() % 2];
    std::vector<double> values;
    values.reserve(random_.axes.size());
    for (const RandomCase::Axis& axis : random_.axes)
      values.push_back(axis.values[engine_() % axis.values.size()]);
    const Row row = random_.row_of(values);
    const std::size_t feature = engine_() % row.size();
    example[example.contains("other") && engine_() % 2 == 0 ? "other" : "row"][feature] =
        row[feature];
    return true;
  }

  /// A changed proof can only do harm if it comes with a claim that is false.
  bool change_step() {
    Json& step = lines_[3 + engine_() % (lines_.size() - 4)];
    if (step[0] == "shift" && step.size() > 1) {
      const std::int64_t size = std::int64_t{1} << engine_() % 40;
      step[3 + engine_() % (step.size() / 3) * 3] = engine_() % 2 == 0 ? size : -size;
    } else if (step[0] == "split") {
      step = engine_() % 2 == 0 ? Json{"close"} : Json{"split", step[1].get<int>() - 1};
    } else {
      return false;
    }
    return engine_() % 4 == 0 || narrow_interval();
  }

  /// Adds a test failure if the checker accepts something false.
  [[nodiscard]] bool is_accepted() const {
    std::string text;
    for (const Json& line : lines_) text += line.dump() + '\n';
    std::optional<Finding> finding;
    try {
      finding = finding_of(random_.model, second_, text);
    } catch (const Error&) {
      return false;
    }
    SCOPED_TRACE(text);
    if (finding->verified) judge(finding->setting.comparison.value(), finding->claim);
    return finding->verified;
  }

 private:
  Json& claim() { return lines_[2]["claim"]; }
  Json& comparison() { return lines_[1]["setting"]["comparison"]; }

  Model with_other_leaves(const Model& model, int tries) {
    Ensemble ensemble = model.ensemble();
    for (; tries > 0 && !ensemble.trees.empty(); --tries) {
      std::vector<Node>& nodes = ensemble.trees[engine_() % ensemble.trees.size()].nodes;
      Node& leaf = nodes[nodes.size() - 1 - engine_() % (nodes.size() / 2 + 1)];
      leaf.value +=
          std::ldexp(engine_() % 2 == 0 ? 1.0 : -1.0, 2 - static_cast<int>(engine_() % 30));
    }
    return Model(std::move(ensemble)).with_usage(model.usage());
  }

  void judge(const ComparisonSetting& compared, const Claim& claim) const {
    const Oracle oracle(random_.model, random_.options);
    const BruteForce rows(random_);
    const EffectTruth effect{random_, oracle, compared.effect, claim.term};
    OracleOptions options = random_.options;
    options.margin = options.margin || Side{random_.model}.curve() != Side::Curve::line;
    const Oracle first(random_.model, options);
    const Oracle second(second_, options);
    const auto of_models = [&](const Row& row) {
      return compared.kind == Comparison::Kind::plus
                 ? first.predict(row) + second.predict(row)
                 : contrast(second.predict(row), first.predict(row), false);
    };

    std::vector<double> values;
    if (!compared.second) values = effect.values(rows);
    for (const BruteForce::Entry& entry : rows.entries()) {
      const Row row = random_.row_of(entry.values);
      if (compared.second && oracle.covers(claim.term, row)) values.push_back(of_models(row));
    }
    const auto is_inside = [&](double value) {
      return std::get<Interval>(claim.target).contains(value);
    };
    EXPECT_TRUE(std::ranges::all_of(values, is_inside));
    for (const Example& example : claim.examples) {
      EXPECT_TRUE(oracle.covers(claim.term, example.row));
      EXPECT_EQ(example.prediction, compared.second ? of_models(example.row)
                                                    : effect.value_of(example.row, example.other));
    }
  }

  std::mt19937 engine_;
  RandomCase random_;
  Model second_;
  std::vector<Json> lines_;
};

TEST(ForgedComparisons, AreRejectedOrTrue) {
  const std::array forgeries{&Forgery::narrow_interval, &Forgery::drop_condition,
                             &Forgery::change_question, &Forgery::change_leaf,
                             &Forgery::move_example,    &Forgery::change_step};
  std::array<std::map<bool, int>, forgeries.size()> outcomes;
  for (std::uint32_t seed = 0; seed < scaled_count(250) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Forgery genuine(seed);
    ASSERT_TRUE(genuine.is_accepted());
    for (std::uint32_t turn = 0; turn < 3 * forgeries.size(); ++turn) {
      Forgery forgery = genuine;
      forgery.reseed(turn);
      const std::size_t kind = turn % forgeries.size();
      if ((forgery.*forgeries[kind])()) ++outcomes[kind][forgery.is_accepted()];
    }
  }
  for (std::size_t kind = 0; kind < forgeries.size(); ++kind) {
    EXPECT_GE(outcomes[kind][false], 20) << kind;
    // The claims are exact, so a narrower one is never true.
    EXPECT_EQ(outcomes[kind][true] > 0, kind > 0) << kind;
  }
}

}  // namespace
}  // namespace bbxp::test
