// Builds a model in memory and asks every query, with nothing linked but bbxp::core.

#include <bbxp/concise.hpp>
#include <bbxp/counterfactual.hpp>
#include <bbxp/difference.hpp>
#include <bbxp/explore.hpp>
#include <bbxp/tradeoff.hpp>
#include <iostream>

int main() {
  bbxp::Ensemble ensemble;
  ensemble.features = {{.name = "x"}};
  ensemble.base = {0};
  ensemble.trees = {
      {.nodes = {{.threshold = 5, .left = 1, .right = 2}, {.value = 10}, {.value = 30}}}};
  const bbxp::Model model(ensemble);
  const bbxp::Oracle oracle(model);
  const bbxp::Row row{7};
  const auto high = bbxp::Interval::at_least(20);

  const bbxp::Term term = explain(oracle, row, high).term;
  std::cout << oracle.describe(term.at(0)) << ' ' << range(oracle).max.value << ' '
            << check(oracle, oracle.parse_term("x > 6"), high).holds.value() << ' '
            << explain_concisely(oracle, row, high, {.smallest = true}).explanation.term.size()
            << ' ' << counterfactual(oracle, row, high, {.leave = true}).changed.size() << ' '
            << tradeoff(oracle, row).steps.size() << ' '
            << rank_drops(oracle, term, high, row).size() << ' '
            << range(bbxp::Comparison::effect(oracle, {{0}})).max.value << '\n';
}
