#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <ranges>

#include "bbxp/model_file.hpp"
#include "model/arithmetic.hpp"
#include "samples.hpp"
#include "support/files.hpp"

namespace bbxp::test {
namespace {

using Criterion = FitOptions::Criterion;
using Indices = std::vector<std::size_t>;

struct Goal {
  Criterion criterion;
  std::size_t classes;
};
constexpr std::array<Goal, 5> goals{{{Criterion::squared_error, 0},
                                     {Criterion::gini, 2},
                                     {Criterion::gini, 3},
                                     {Criterion::entropy, 2},
                                     {Criterion::entropy, 3}}};

std::uint64_t seed_count() {
  const char* const scale = std::getenv("BBXP_TEST_SCALE");
  return std::max(1.0, 8 * (scale != nullptr ? std::atof(scale) : 1));
}

/// The impurity of some rows, times their number, from its definition.
double risk_of(const Dataset& data, const Indices& rows, Criterion criterion) {
  const auto size = static_cast<double>(rows.size());
  std::map<double, double> counts;
  double mean = 0;
  for (const std::size_t row : rows) {
    ++counts[data.target.values[row]];
    mean += data.target.values[row] / size;
  }
  double risk = 0;
  for (const auto& [value, count] : counts) {
    risk += count * (criterion == Criterion::squared_error ? (value - mean) * (value - mean)
                     : criterion == Criterion::gini        ? 1 - count / size
                                                           : -std::log2(count / size));
  }
  return risk;
}

std::array<Indices, 2> sides_of(const Dataset& data, const Ensemble& ensemble, const Node& split,
                                const Indices& rows) {
  std::array<Indices, 2> sides;
  for (const std::size_t row : rows) {
    sides[goes_left(ensemble, split, data.columns[split.feature].values[row]) ? 0 : 1].push_back(
        row);
  }
  return sides;
}

std::vector<Indices> rows_by_node(const Dataset& data, const Ensemble& ensemble) {
  const std::vector<Node>& nodes = ensemble.trees[0].nodes;
  std::vector<Indices> rows(nodes.size());
  rows[0].resize(data.target.values.size());
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    if (nodes[at].is_leaf()) continue;
    const auto sides = sides_of(data, ensemble, nodes[at], rows[at]);
    rows[nodes[at].left] = sides[0];
    rows[nodes[at].right] = sides[1];
  }
  return rows;
}

std::vector<Node> every_split(const Dataset& data) {
  std::vector<Node> splits;
  for (std::uint32_t feature = 0; feature < data.columns.size(); ++feature) {
    const DataColumn& column = data.columns[feature];
    const std::size_t labels = column.feature.labels.size();
    for (std::size_t choice = 0; choice < (labels > 0 ? 1U << labels : column.values.size());
         ++choice) {
      Node split{.feature = feature, .threshold = labels > 0 ? 0 : column.values[choice]};
      for (std::size_t code = 0; code < labels; ++code) {
        if ((choice >> code & 1) != 0) split.categories.push_back(static_cast<Code>(code));
      }
      splits.push_back(split);
      split.missing_goes_left = true;
      splits.push_back(split);
    }
  }
  return splits;
}

TEST(Cart, EverySplitIsTheBestOfAllAndEveryLeafIsFinal) {
  for (std::uint64_t seed = 0; seed < seed_count(); ++seed) {
    for (const auto [criterion, classes] : goals) {
      SCOPED_TRACE(testing::Message() << seed << ' ' << int(criterion) << ' ' << classes);
      const Dataset data = mixed_sample(50, classes, seed);
      FitOptions options = tree_options();
      options.criterion = criterion;
      options.min_leaf = 1 + seed % 4 * 2;
      const Ensemble ensemble = fit(data, options).model.ensemble();
      const std::vector<Indices> rows = rows_by_node(data, ensemble);
      const std::vector<Node> splits = every_split(data);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        const auto risk_after = [&, criterion = criterion](const Node& split) {
          const auto [left, right] = sides_of(data, ensemble, split, rows[at]);
          if (std::min(left.size(), right.size()) < options.min_leaf) return infinity;
          return risk_of(data, left, criterion) + risk_of(data, right, criterion);
        };
        double best = infinity;
        for (const Node& split : splits) best = std::min(best, risk_after(split));
        if (const Node& node = ensemble.trees[0].nodes[at]; node.is_leaf()) {
          EXPECT_TRUE(best == infinity || risk_of(data, rows[at], criterion) < 1e-20);
        } else {
          EXPECT_NEAR(risk_after(node), best, 1e-9);
        }
      }
    }
  }
}

Dataset labelled_sample(std::size_t rows, std::size_t labels, std::size_t classes,
                        std::uint64_t seed) {
  Dice dice(seed);
  Dataset data{{{categories("town", labels)}}, {target_with(classes)}};
  for (std::size_t row = 0; row < rows; ++row) {
    data.columns[0].values.push_back(dice.roll(labels));
    data.target.values.push_back(dice.roll(classes == 0 ? 100 : classes));
  }
  return data;
}

TEST(Cart, FindsTheBestSetOfCategoriesWhereNoOrderOfThemHoldsIt) {
  for (std::uint64_t seed = 0; seed < seed_count(); ++seed) {
    for (const auto& [goal, min_leaf] : {std::pair(Goal{Criterion::gini, 6}, 1),
                                         {{Criterion::entropy, 5}, 20},
                                         {{Criterion::entropy, 2}, 27},
                                         {{Criterion::squared_error, 0}, 30}}) {
      const Dataset data = labelled_sample(60, 10, goal.classes, seed);
      FitOptions options = tree_options(1);
      options.criterion = goal.criterion;
      options.min_leaf = min_leaf;
      options.pruning_path = true;
      options.notice = [](const std::string& text) { ADD_FAILURE() << text; };
      const Fit found = fit(data, options);
      const Indices rows = rows_by_node(data, found.model.ensemble())[0];
      double best = risk_of(data, rows, goal.criterion);
      for (const Node& split : every_split(data)) {
        const auto [left, right] = sides_of(data, found.model.ensemble(), split, rows);
        if (std::min(left.size(), right.size()) < options.min_leaf) continue;
        best = std::min(best,
                        risk_of(data, left, goal.criterion) + risk_of(data, right, goal.criterion));
      }
      EXPECT_NEAR(found.pruning_path[0].impurity, best / 60, 1e-9) << seed << ' ' << min_leaf;
    }
  }
}

TEST(Cart, SaysWhenItCannotWeighEverySetOfCategories) {
  std::string notices;
  FitOptions options = tree_options(1);
  options.notice = [&](const std::string& text) { notices += text; };
  fit(labelled_sample(1'000, 100, 2, 1), options);
  fit(labelled_sample(1'000, 20, 3, 1), options);
  options.min_leaf = 499;
  fit(labelled_sample(1'000, 64, 0, 1), options);
  EXPECT_EQ(notices, "");
  for (const auto& [labels, classes] : {std::pair(60, 40), {100, 40}, {65, 0}}) {
    notices.clear();
    options.min_leaf = classes == 0 ? 499 : 1;
    fit(labelled_sample(1'000, labels, classes, 1), options);
    EXPECT_THAT(notices, testing::HasSubstr("column \"town\" has too many labels"));
  }
}

TEST(Cart, LeavesHoldTheMeanOrTheSharesOfTheClasses) {
  for (const std::size_t classes : {0, 2, 3}) {
    const Dataset data = mixed_sample(200, classes);
    const Model model = fit(data, tree_options(3)).model;
    const std::vector<Indices> rows = rows_by_node(data, model.ensemble());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (!model.ensemble().trees[0].nodes[at].is_leaf()) continue;
      std::vector<double> expected(model.outputs());
      for (const std::size_t row : rows[at]) {
        const double y = data.target.values[row];
        expected[classes == 3 ? static_cast<int>(y) : 0] +=
            (classes == 3 ? 1 : y) / rows[at].size();
      }
      EXPECT_THAT(model.predict(row_of(data, rows[at][0])).values,
                  testing::Pointwise(testing::DoubleNear(1e-12), expected));
    }
  }
}

// The figures are those of scikit-learn 1.9.1, for any of ten seeds.
TEST(Cart, HasTheLeavesAndErrorOfScikitLearn) {
  struct Case {
    Goal goal;
    FitOptions options;
    std::size_t leaves;
    double error;
    std::optional<double> importance{};  ///< Of the first feature.
  };
  const std::vector<Case> cases{
      {goals[0], {.max_depth = 3}, 8, 25504.84576, 0.3721853083},
      {goals[0], {.min_leaf = 15}, 31, 11181.83103, 0.3986114125},
      {goals[0], {.min_split = 80}, 12, 19185.50677, 0.4271853668},
      {goals[0], {.min_improvement = 300}, 27, 10087.72801, 0.3884739789},
      {goals[0], {.min_leaf = 15, .alpha = 500}, 17, 14748.36339, 0.4096962404},
      {goals[1], {.min_leaf = 15}, 29, 0.255, 0.3971474276},
      {goals[1], {.min_leaf = 15, .alpha = 0.015}, 1, 0.4716666667, 0},
      {goals[2], {.max_depth = 3}, 8, 0.435, 0.315686401},
      {goals[2], {.min_leaf = 15}, 32, 0.2683333333},
      {goals[2], {.min_improvement = 0.012}, 10, 0.3333333333, 0.2938428495},
      {goals[2], {.min_leaf = 15, .alpha = 0.015}, 9, 0.345, 0.2311515799},
      {goals[4], {.max_depth = 3}, 8, 0.4116666667, 0.2813499613},
      {goals[4], {.min_split = 80}, 13, 0.3516666667, 0.3077183571},
      {goals[4], {.min_improvement = 0.012}, 31, 0.2316666667, 0.223214232},
      {goals[4], {.min_leaf = 15, .alpha = 0.015}, 22, 0.28, 0.2497911088},
  };
  for (auto [goal, options, leaves, error, importance] : cases) {
    SCOPED_TRACE(error);
    options.learner = FitOptions::Learner::tree;
    options.criterion = goal.criterion;
    const Fit found = fit(numerical_sample(600, goal.classes), options);
    EXPECT_EQ(leaves_of(found.model.ensemble().trees[0]), leaves);
    EXPECT_NEAR(found.training.error, error, 1e-9 * error);
    EXPECT_NEAR(found.importances[0], importance.value_or(found.importances[0]), 1e-9);
  }
}

TEST(Cart, HasTheErrorOfScikitLearnOnAirfoil) {
  SKIP_WITHOUT_SHARED_DIR();
  const Dataset data =
      read_dataset(shared_dir / "data/airfoil.csv", {.target = "sound_pressure_level"});
  EXPECT_NEAR(fit(data, tree_options(4)).training.error, 19.321441, 1e-6);
}

TEST(Cart, SplitsThroughXorAndBetweenExtremeValues) {
  const Dataset exclusive{{{{"a"}, {0, 0, 1, 1}}, {{"b"}, {0, 1, 0, 1}}},
                          {{"y"}, {0.1, 0.7, 0.7, 0.1}}};
  EXPECT_EQ(fit(exclusive, tree_options()).training.error, 0);
  const Dataset extreme{
      {{{"a"},
        {-infinity, -1.7e308, 0, 5e-324, 1, std::nextafter(1.0, 2), 1.7e308, infinity, NAN}}},
      {{"y"}, {1e15, 1e15 + 1, 1e15, 1e15 + 1, 1e15, 1e15 + 1, 1e15, 1e15 + 1, 1e15 + 5}}};
  const Fit found = fit(extreme, tree_options());
  EXPECT_EQ(error_on(found.model, extreme, std::views::iota(0, 9)), 0);
  EXPECT_EQ(to_json(parse_model(to_json(found.model))), to_json(found.model));
}

TEST(Cart, ThresholdsAreShortAndUnseenMissingValuesFollowTheMedian) {
  const Model model = fit({{{{"a"}, {0.1, 0.2, 0.2}}}, {{"y"}, {1, 2, 2}}}, tree_options()).model;
  EXPECT_EQ(model.ensemble().trees[0].nodes[0].threshold, 0.15);
  EXPECT_EQ(model.predict(Row{NAN}).values[0], 2);
}

TEST(Cart, StopsAtTheDepthThatAModelMayHave) {
  Dataset data{{{{"a"}}}, {target_with(2)}};
  for (int row = 0; row < 4'100; ++row) {
    data.columns[0].values.push_back(row);
    data.target.values.push_back(row % 2);
  }
  FitOptions options = tree_options();
  std::string notices;
  options.notice = [&](const std::string& text) { notices += text; };
  EXPECT_EQ(leaves_of(parse_model(to_json(fit(data, options).model)).ensemble().trees[0]), 4'001);
  EXPECT_EQ(notices, "the tree stops at the depth limit of 4000.");
}

TEST(Pruning, HasThePathOfScikitLearn) {
  const std::vector<std::pair<Goal, std::vector<double>>> cases{
      {goals[0], {0, 504.194516, 1774.01892, 4629.87858, 4781.34456, 20577.0967, 21873.1779}},
      {goals[1], {0, 0.00314814815, 0.00316666667, 0.00604874906, 0.00782545205}},
      {goals[4], {0, 0.0171940747, 0.0415896869, 0.0449703812, 0.0460952439, 0.0579414877}}};
  for (const auto& [goal, alphas] : cases) {
    FitOptions options = tree_options(3);
    options.criterion = goal.criterion;
    options.pruning_path = true;
    const auto path = fit(numerical_sample(600, goal.classes), options).pruning_path;
    ASSERT_EQ(path.size(), alphas.size());
    for (std::size_t step = 0; step < path.size(); ++step) {
      EXPECT_NEAR(path[step].alpha, alphas[step], 1e-8 * alphas[step]);
    }
  }
}

TEST(Pruning, EachStepIsTheCheapestSubtreeUpToTheNext) {
  for (const auto [criterion, classes] : goals) {
    const Dataset data = mixed_sample(80, classes);
    FitOptions options = tree_options();
    options.criterion = criterion;
    options.pruning_path = true;
    const Fit whole = fit(data, options);
    const std::vector<Node>& nodes = whole.model.ensemble().trees[0].nodes;
    const std::vector<Indices> rows = rows_by_node(data, whole.model.ensemble());
    const std::vector<PruningStep>& path = whole.pruning_path;
    EXPECT_EQ(path.back().leaves, 1);
    for (std::size_t step = 0; step < path.size(); ++step) {
      const double next = step + 1 < path.size() ? path[step + 1].alpha : 1e3;
      for (const double alpha : {path[step].alpha, 0.999999 * next}) {
        std::vector<double> costs(nodes.size());
        for (std::size_t at = nodes.size(); at-- > 0;) {
          const Node& node = nodes[at];
          costs[at] = std::min(risk_of(data, rows[at], criterion) / 80 + alpha,
                               node.is_leaf() ? infinity : costs[node.left] + costs[node.right]);
        }
        EXPECT_NEAR(path[step].impurity + alpha * path[step].leaves, costs[0], 1e-9);
      }
      options.alpha = path[step].alpha;
      EXPECT_EQ(leaves_of(fit(data, options).model.ensemble().trees[0]), path[step].leaves);
    }
  }
}

TEST(Pruning, CrossValidationAgreesWithLeavingOutEachRow) {
  constexpr std::size_t rows = 30;
  const Dataset data{{numerical_sample(rows, 0).columns[2]}, numerical_sample(rows, 0).target};
  FitOptions options = tree_options();
  options.folds = rows;
  options.pruning_path = true;
  const Fit found = fit(data, options);
  const std::vector<PruningStep>& path = found.pruning_path;
  for (std::size_t step = 0; step < path.size(); ++step) {
    FitOptions plain = tree_options();
    plain.alpha =
        step + 1 < path.size() ? std::sqrt(path[step].alpha * path[step + 1].alpha) : infinity;
    double squares = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      Dataset others = data;
      others.target.values[row] = NAN;
      squares += std::pow(
          fit(others, plain).model.predict(row_of(data, row)).values[0] - data.target.values[row],
          2);
    }
    EXPECT_NEAR(path[step].cv_error.value(), squares / rows, 1e-6);
  }
  const PruningStep& best =
      *std::ranges::min_element(path.rbegin(), path.rend(), {}, &PruningStep::cv_error);
  EXPECT_EQ(found.alpha, best.alpha);
  EXPECT_EQ(leaves_of(found.model.ensemble().trees[0]), best.leaves);
}

TEST(Pruning, CrossValidationFindsTheClassesUnderNoise) {
  for (const std::size_t classes : {2, 3}) {
    Dataset data = numerical_sample(600, classes);
    Dice dice(7);
    for (std::size_t row = 0; row < 600; ++row) {
      const double truth = std::floor(data.columns[0].values[row] * classes / 1000);
      data.target.values[row] = dice.roll(8) == 0 ? dice.roll(classes) : truth;
    }
    FitOptions options = tree_options();
    options.folds = 5;
    EXPECT_EQ(leaves_of(fit(data, options).model.ensemble().trees[0]), classes);
  }
}

TEST(Surrogates, DecideInTheOrderOfTheirAgreementAndThenTheLargerSideDoes) {
  const Dataset data{{{{"split"}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}},
                      {categories("second", 2), {1, 1, 1, 0, 0, 0, 0, 0, 0, 1}},
                      {{"first"}, {9, 8, 7, 0, 5, 4, 3, 2, 1, 0}},
                      {{"useless"}, {1, 2, 1, 2, 1, 2, 1, 2, 1, 2}}},
                     {{"y"}, {0, 0, 0, 0, 1, 1, 1, 1, 1, 1}}};
  FitOptions options = tree_options(1);
  options.surrogates = 5;
  const Model model = fit(data, options).model;
  const std::vector<std::pair<Row, double>> cases{{{1, 0, 0, 1}, 0},       {{9, 1, 9, 1}, 1},
                                                  {{NAN, 0, 9, 1}, 0},     {{NAN, 1, 0, 1}, 1},
                                                  {{NAN, 1, NAN, 1}, 0},   {{NAN, 0, NAN, 1}, 1},
                                                  {{NAN, NAN, NAN, 1}, 1}, {{NAN, NAN, NAN, 2}, 1}};
  for (const auto& [row, value] : cases) EXPECT_EQ(model.predict(row).values[0], value);
  EXPECT_EQ(leaves_of(model.ensemble().trees[0]), 6);
}

TEST(Surrogates, ExpandToATreeThatRoutesTheRowsAsTheyWereInTraining) {
  for (std::uint64_t seed = 0; seed < seed_count(); ++seed) {
    FitOptions options = tree_options(4);
    options.surrogates = 1 + seed % 3;
    options.pruning_path = true;
    const Dataset data = mixed_sample(300, 0, seed);
    const Fit found = fit(data, options);
    EXPECT_GT(leaves_of(found.model.ensemble().trees[0]), found.pruning_path[0].leaves);
    EXPECT_NEAR(error_on(found.model, data, std::views::iota(0, 300)),
                found.pruning_path[0].impurity, 1e-9);
  }
}

TEST(Surrogates, NeedADepthThatKeepsTheTreeSmall) {
  Dataset data = numerical_sample(600, 0);
  Dice dice(3);
  for (int extra = 0; extra < 30; ++extra) {
    DataColumn copy = data.columns[extra % 4];
    copy.feature.name += std::to_string(extra);
    for (double& value : copy.values) value += dice.roll(100);
    data.columns.push_back(copy);
  }
  FitOptions options = tree_options();
  options.surrogates = 5;
  EXPECT_THAT([&] { fit(data, options); }, fails_with("Add `max_depth`"));
  options.max_depth = 12;
  EXPECT_THAT([&] { fit(data, options); }, fails_with("100000 leaves. Lower `max_depth`"));
}

}  // namespace
}  // namespace bbxp::test
