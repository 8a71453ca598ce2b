// The range that 0, 1, 2, ... of a row's features guarantee.

#include "bbxp/tradeoff.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "model/arithmetic.hpp"
#include "queries/allowance.hpp"
#include "queries/outputs.hpp"
#include "queries/workbench.hpp"

namespace bbxp {
namespace {

using Kept = std::vector<VariableId>;

/// A search this short mostly reaches the ends of a range, though it does not prove them.
constexpr std::uint64_t probe_nodes = 6;
/// Once a limit is reached, the steps go on unsearched, but only this far.
constexpr std::size_t most_late_steps = 100;

double width_of(double lo, double hi) { return lo == hi ? 0 : hi - lo; }
double reached_width(const Range& range) { return width_of(range.min.value, range.max.value); }
double proven_width(const Range& range) { return width_of(range.min.bound, range.max.bound); }

/// Takes the better value and the better bound at each end, from two searches of one term.
void merge(Range& range, const Range& other) {
  const Interval bounds{std::max(range.min.bound, other.min.bound),
                        std::min(range.max.bound, other.max.bound)};
  if (other.min.value < range.min.value) range.min = other.min;
  if (other.max.value > range.max.value) range.max = other.max;
  range.min.bound = bounds.lo;
  range.max.bound = bounds.hi;
  range.exact = range.min.value == bounds.lo && range.max.value == bounds.hi;
}

class Curve {
 public:
  Curve(const Oracle& oracle, RowView row, const QueryOptions& options)
      : oracle_(oracle),
        theory_(oracle.compiled().theory),
        output_(chosen_output(oracle)),
        row_(row),
        own_(theory_.point_of(row)),
        bench_(oracle),
        allowance_(options),
        deadline_(options) {}

  /// Adds the feature that narrows the range most, again and again. The choice rests on probes,
  /// which run on one thread, so it does not depend on the number of threads.
  void choose(std::size_t most_features) {
    Kept rest;
    for (VariableId id = 0; id < own_.size(); ++id) {
      if (theory_.variable(id).cells().size() > 1) rest.push_back(id);
    }
    steps_.push_back(probe({}, {own_}));
    std::size_t late_steps = 0;
    while (!rest.empty() && steps_.size() <= most_features &&
           proven_width(steps_.back().range) > 0) {
      if (allowance_.stop() != Stop::done &&
          (++late_steps > most_late_steps || deadline_.has_passed())) {
        cut_short_ = true;
        break;
      }
      steps_.push_back(narrowest_after(steps_.back(), rest));
      std::erase(rest, steps_.back().kept.back());
      allowance_.report(0);
    }
    order_ = steps_.back().kept;
    order_.insert(order_.end(), rest.begin(), rest.end());
  }

  /// Proves the ranges, easiest first. Each gets an equal part of what is left, and those that
  /// need more then get the rest in turn.
  void prove() {
    for (const bool shared : {true, false}) {
      for (std::size_t size = steps_.size(); size-- > 0 && allowance_.stop() == Stop::done;) {
        Step& step = steps_[size];
        if (step.range.exact) continue;
        const double part = shared ? 1.0 / static_cast<double>(size + 1) : 1;
        Step again = search(step.kept, step.witnesses, allowance_.part(part));
        merge(again.range, step.range);
        step = std::move(again);
        const auto exact = std::ranges::count(steps_, true, [](auto& s) { return s.range.exact; });
        allowance_.report(static_cast<double>(exact) / static_cast<double>(steps_.size()));
      }
    }
    // More features never widen a range, so each step may borrow from its neighbours.
    for (std::size_t size = 1; size < steps_.size(); ++size) {
      Range wider = steps_[size].range;
      wider.min.bound = steps_[size - 1].range.min.bound;
      wider.max.bound = steps_[size - 1].range.max.bound;
      merge(steps_[size].range, wider);
    }
    for (std::size_t size = steps_.size() - 1; size > 0; --size) {
      Range narrower = steps_[size].range;
      narrower.min.bound = -infinity;
      narrower.max.bound = infinity;
      merge(steps_[size - 1].range, narrower);
    }
    steps_[0].best = true;
    if (steps_.size() > 1) steps_[1].best = proven_width(steps_[1].range) <= first_runner_up_;
  }

  /// Replaces each step with the best of its size, from the smallest on.
  void perfect() {
    for (std::size_t size = 1; size < steps_.size(); ++size) {
      Step& step = steps_[size];
      if (proven_width(steps_[size - 1].range) == 0) break;
      Kept kept;
      step.best = step.best || (step.range.exact && try_sets(kept, 0, step));
      allowance_.report(static_cast<double>(size) / static_cast<double>(steps_.size()));
    }
  }

  Tradeoff result() {
    Tradeoff result{.prediction = oracle_.predict(row_)};
    for (Step& step : steps_) {
      const bool is_point = proven_width(step.range) == 0;
      step.range.stop = step.range.exact ? Stop::done : allowance_.stop();
      if (!step.range.exact || cut_short_) result.stop = allowance_.stop();
      result.steps.push_back(
          {features_of(step.kept), std::move(step.range), step.best || is_point});
      if (is_point) break;
    }
    result.statistics = allowance_.statistics();
    return result;
  }

 private:
  struct Step {
    Kept kept;
    Range range;
    std::vector<Point> witnesses;
    bool best = false;
  };

  [[nodiscard]] std::vector<std::size_t> features_of(const Kept& kept) const {
    std::vector<std::size_t> features;
    for (const VariableId id : kept) features.push_back(theory_.variable(id).feature());
    return features;
  }

  [[nodiscard]] std::vector<Point> moved_to(const Kept& kept, std::vector<Point> points) const {
    for (Point& point : points) {
      for (const VariableId id : kept) point[id] = own_[id];
    }
    return points;
  }

  /// No more than the true width, with no search: what the points reach once they agree with the
  /// row on these variables.
  [[nodiscard]] double glance(const Kept& kept, const std::vector<Point>& points) const {
    Interval reached{infinity, -infinity};
    for (const Point& point : moved_to(kept, points)) {
      const double value = prediction_of_sum(oracle_, output_, sum_at(oracle_, output_, point));
      reached = {std::min(reached.lo, value), std::max(reached.hi, value)};
    }
    return width_of(reached.lo, reached.hi);
  }

  Step search(Kept kept, const std::vector<Point>& starts, const QueryOptions& options) {
    bench_.witnesses = moved_to(kept, starts);
    bench_.witnesses.push_back(own_);
    const Term term = oracle_.keep(row_, features_of(kept));
    Range found = range(bench_, term, {}, options);
    found.min.witness = theory_.row_of(bench_.witnesses[0], term, row_);
    found.max.witness = theory_.row_of(bench_.witnesses[1], term, row_);
    allowance_.charge(found.statistics);
    return {std::move(kept), std::move(found), bench_.witnesses};
  }

  Step probe(Kept kept, const std::vector<Point>& starts) {
    QueryOptions options = allowance_.part(1);
    options.threads = 1;
    if (options.work_limit == 0 || options.work_limit > probe_nodes)
      options.work_limit = probe_nodes;
    return search(std::move(kept), starts, options);
  }

  /// Leaves `rest` in order of promise, which has to do once half of the allowance is gone.
  Step narrowest_after(const Step& last, Kept& rest) {
    const auto with = [&](VariableId id) {
      Kept kept = last.kept;
      kept.push_back(id);
      return kept;
    };
    std::vector<std::pair<double, VariableId>> widths;
    for (const VariableId id : rest) {
      if (allowance_.stop() != Stop::done) break;
      widths.emplace_back(glance({id}, last.witnesses), id);
    }
    if (widths.size() < rest.size()) {
      widths.clear();
    } else {
      std::ranges::sort(widths);
      std::ranges::transform(widths, rest.begin(), [](auto entry) { return entry.second; });
    }
    Step best = probe(with(rest[0]), last.witnesses);
    double runner_up = widths.empty() ? 0 : infinity;
    for (std::size_t index = 1; index < widths.size(); ++index) {
      if (widths[index].first >= reached_width(best.range) || allowance_.used() > 0.5) {
        runner_up = std::min(runner_up, widths[index].first);
        break;
      }
      Step rival = probe(with(rest[index]), last.witnesses);
      if (reached_width(rival.range) < reached_width(best.range)) std::swap(best, rival);
      runner_up = std::min(runner_up, reached_width(rival.range));
    }
    if (last.kept.empty()) first_runner_up_ = runner_up;
    return best;
  }

  /// Tries each way to fill `kept` up to the size of `best`, from this place of `order_` on.
  /// False if the allowance ran out.
  bool try_sets(Kept& kept, std::size_t from, Step& best) {
    const std::size_t wanted = best.kept.size() - kept.size();
    if (allowance_.stop() != Stop::done) return !(cut_short_ = true);
    if (wanted == 0) {
      if (!may_beat(kept, best)) return true;
      Step rival = search(kept, bench_.witnesses, allowance_.part(1));
      if (!rival.range.exact) return !(cut_short_ = true);
      if (proven_width(rival.range) < proven_width(best.range)) best = std::move(rival);
      return true;
    }
    for (std::size_t next = from; next + wanted <= order_.size(); ++next) {
      if (next > from && wanted > 1) {
        // Every set that is still to come lies within this one.
        Kept all = kept;
        all.insert(all.end(), order_.begin() + static_cast<std::ptrdiff_t>(next), order_.end());
        if (!may_beat(all, best)) break;
      }
      kept.push_back(order_[next]);
      if (!try_sets(kept, next + 1, best)) return false;
      kept.pop_back();
    }
    return true;
  }

  bool may_beat(const Kept& kept, const Step& best) {
    allowance_.charge({.nodes = 1});  // Or a work limit would not end a run of glances.
    std::vector<Point> starts = bench_.witnesses;
    starts.insert(starts.end(), steps_[0].witnesses.begin(), steps_[0].witnesses.end());
    const double width = proven_width(best.range);
    return glance(kept, starts) < width && reached_width(probe(kept, starts).range) < width;
  }

  const Oracle& oracle_;
  const Theory& theory_;
  std::size_t output_;
  RowView row_;
  Point own_;
  Workbench bench_;
  Allowance allowance_;
  Deadline deadline_;
  std::vector<Step> steps_;
  Kept order_;                  // Every variable that a tree tests, the most telling first.
  double first_runner_up_ = 0;  // No single feature but the first chosen gives less width.
  bool cut_short_ = false;      // The list of steps was, or the search for the best sets.
};

}  // namespace

Tradeoff tradeoff(const Oracle& oracle, RowView row, const TradeoffOptions& wanted,
                  const QueryOptions& options) {
  Curve curve(oracle, row, options);
  curve.choose(wanted.max_features.value_or(std::numeric_limits<std::size_t>::max()));
  curve.prove();
  if (wanted.best) curve.perfect();
  return curve.result();
}

}  // namespace bbxp
