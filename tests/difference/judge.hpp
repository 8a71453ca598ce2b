#pragma once

// Judges the answers about a comparison, given every value that it can have.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

#include "difference/compiled.hpp"
#include "model/arithmetic.hpp"
#include "support/certify.hpp"

namespace bbxp::test {

/// BBXP_TEST_SCALE multiplies the number of models.
inline std::uint32_t scaled_count(std::uint32_t models) {
  const char* const scale = std::getenv("BBXP_TEST_SCALE");
  return static_cast<std::uint32_t>(std::ceil(models * (scale == nullptr ? 1 : std::atof(scale))));
}

/// The same comparison, with each technique of the search coming in at once: tangents too.
inline Comparison eager(const Comparison& comparison, const Oracle& source) {
  const Comparison::Compiled& compiled = comparison.compiled();
  const Tuning tuning{.piece_leaves = 8, .dive_nodes = 1, .serial_work = 0, .component_pause = 0};
  return Comparison(std::make_shared<const Comparison::Compiled>(compiled.kind, compiled.pairing,
                                                                 source, compiled.effect, tuning));
}

/// Of a certificate with one claim.
inline Finding finding_of(const Model& model, const Model& second, const std::string& certificate) {
  std::istringstream text(certificate);
  Verifier verifier(model, text);
  verifier.add_second("second", second);
  return verifier.next().value();
}

struct Judge {
  const Comparison& comparison;
  Term term;
  std::vector<double> values;
  /// Checks that the rows are allowed, and gives their value by the models' own predictions.
  std::function<double(const DifferenceEnd&)> value_of;

  void run(std::mt19937& engine) const {
    const auto [lo, hi] = std::ranges::minmax(values);
    // The models are so small that even the last digits are settled.
    const DifferenceRange whole = range(comparison, term, {.threads = engine() % 2 == 0 ? 1U : 2U});
    EXPECT_TRUE(whole.exact && whole.within_noise && whole.stop == Stop::done);
    ends(whole, {lo, hi});
    ends(range(comparison, term, {.work_limit = 1 + engine() % 8, .threads = 1}), {lo, hi});

    const Prover prover(comparison);
    certify(prover, claim_of(whole));
    const Claim too_narrow{term, Interval::at_most(std::nextafter(hi, -infinity)), true};
    EXPECT_THROW(static_cast<void>(prover.prove(too_narrow)), Error);

    const double some = values[engine() % values.size()];
    for (const Interval interval :
         {Interval{lo, hi}, Interval::at_least(std::nextafter(lo, infinity)),
          Interval::at_most(std::nextafter(hi, -infinity)), Interval{some, hi}, Interval{lo, some},
          Interval::at_least(0), Interval::at_most(0)}) {
      const DifferenceVerdict verdict = check(comparison, term, interval, {.threads = 1});
      EXPECT_TRUE(verdict.holds.has_value());
      decision(verdict, {lo, hi});
      if (engine() % 8 == 0) certify(prover, claim_of(verdict));
      decision(check(comparison, term, interval, {.work_limit = 1 + engine() % 8, .threads = 1}),
               {lo, hi});
    }
  }

  void certify(const Prover& prover, const Claim& claim) const {
    const auto& [first, second] = comparison.compiled().pairing.sides;
    const Proof proof = prover.prove(claim);
    const Finding finding = finding_of(first.model, second.model, certificate_of({proof}));
    EXPECT_TRUE(proof.complete && finding.verified) << finding.fault << '\n'
                                                    << proof.text.substr(0, 2000);
    EXPECT_EQ(finding.claim.target, claim.target);
    EXPECT_EQ(finding.claim.guarantees, claim.guarantees);
  }

  void ends(const DifferenceRange& found, Interval truth) const {
    EXPECT_EQ(value_of(found.min), found.min.value);
    EXPECT_EQ(value_of(found.max), found.max.value);
    EXPECT_LE(found.min.bound, truth.lo);
    EXPECT_GE(found.max.bound, truth.hi);
    EXPECT_EQ(found.within_noise, found.stop == Stop::done);
    if (!found.exact) return;
    EXPECT_EQ(found.min.value, truth.lo);
    EXPECT_EQ(found.max.value, truth.hi);
  }

  void decision(const DifferenceVerdict& verdict, Interval truth) const {
    const Interval& interval = verdict.interval;
    if (!verdict.holds) {
      EXPECT_EQ(verdict.stop, Stop::work);
      return;
    }
    EXPECT_EQ(*verdict.holds, interval.contains(truth.lo) && interval.contains(truth.hi));
    ASSERT_EQ(verdict.breach.has_value(), !*verdict.holds);
    if (!verdict.breach) return;
    const DifferenceEnd& breach = *verdict.breach;
    EXPECT_EQ(value_of(breach), breach.value);
    EXPECT_FALSE(interval.contains(breach.value));
    EXPECT_TRUE(breach.value < interval.lo ? breach.bound <= truth.lo : breach.bound >= truth.hi);
  }
};

}  // namespace bbxp::test
