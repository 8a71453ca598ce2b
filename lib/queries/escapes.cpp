#include "queries/escapes.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "model/arithmetic.hpp"
#include "model/link.hpp"
#include "queries/compiled.hpp"
#include "queries/outputs.hpp"

namespace bbxp {

class Escapes::Escape : public Goal {
 public:
  explicit Escape(Escapes& all) : all_(all), weights_(all.oracle_.model().outputs()) {}

  virtual void aim(const Box& /*box*/) {
    thresholds_ = *thresholds_under(all_.oracle_.compiled().masks.scores());
  }
  Point& witness() { return witness_; }

  [[nodiscard]] Weights weights() const final { return weights_; }
  [[nodiscard]] Cost ceiling() const final {
    return all_.found_ && !all_.whole_slab_ ? met : thresholds_.ceiling;
  }
  [[nodiscard]] Cost certain() const final { return thresholds_.certain; }
  [[nodiscard]] Cost noise() const final { return thresholds_.noise; }
  bool offer(const Point& point, Cost cost) final {
    if (cost > certain() && !all_.leaves_target(point)) return false;
    if (all_.slab_ != nullptr) all_.slab_->close(point[all_.slab_->variable()]);
    const std::lock_guard lock(mutex_);
    witness_ = point;
    all_.found_ = true;
    return true;
  }
  [[nodiscard]] Slab* slab() const final { return all_.slab_; }

 protected:
  Escapes& all_;
  std::vector<std::int8_t> weights_;

 private:
  Thresholds thresholds_;
  std::mutex mutex_;
  Point witness_;
};

/// The sum passes the upper end of the interval (sign 1) or the lower one (sign -1).
class Escapes::PastEnd final : public Escape {
 public:
  PastEnd(Escapes& all, int sign) : Escape(all), sign_(sign) {
    weights_[all.output_] = static_cast<std::int8_t>(-sign);
  }

  [[nodiscard]] std::optional<Thresholds> thresholds_under(const Scores& scores) const override {
    const double outside = std::nextafter(sign_ > 0 ? all_.sums_.hi : -all_.sums_.lo, infinity);
    const Estimate estimate =
        scores.estimate(all_.output_, start_of_sum(all_.oracle_.model(), all_.output_), sign_);
    return Thresholds{estimate.may_reach(outside), estimate.must_reach(outside), estimate.noise()};
  }

  [[nodiscard]] bool rules_out(const Box& box) const override {
    const Interval sums = sum_bounds(all_.oracle_, all_.output_, box);
    return sign_ > 0 ? sums.hi <= all_.sums_.hi : sums.lo >= all_.sums_.lo;
  }

 private:
  int sign_;
};

/// Another class wins. It must then come within a tie of the target's margin, or pass it.
class Escapes::Rival final : public Escape {
 public:
  Rival(Escapes& all, std::size_t rival)
      : Escape(all),
        model_(all.oracle_.model()),
        rival_(rival),
        target_(all.among_several_->index) {
    const Arithmetic& arithmetic = model_.ensemble().arithmetic;
    const int sign = arithmetic.scale > 0 ? 1 : -1;
    weights_[rival_] = static_cast<std::int8_t>(-sign);
    weights_[target_] = static_cast<std::int8_t>(sign);
    const Scores& scores = all.oracle_.compiled().masks.scores();
    for (const std::size_t output : {rival_, target_}) {
      size_ += std::abs(arithmetic.scale) * scores.magnitude(output, start_of_sum(model_, output)) +
               std::abs(base_of(model_, output)) + std::abs(model_.usage().offset.value_or(0));
    }
    roundoff_ = std::max(unit_roundoff(arithmetic.sum), unit_roundoff(arithmetic.output));
  }

  void aim(const Box& box) override {
    tie_ = widest_tie(box);
    Escape::aim(box);
  }

  [[nodiscard]] std::optional<Thresholds> thresholds_under(const Scores& scores) const override {
    const Estimate gain = scores.estimate(rival_, start_of_sum(model_, rival_), weights_[target_]);
    const Estimate loss = scores.estimate(target_, start_of_sum(model_, target_), weights_[rival_]);
    const double scale = std::abs(model_.ensemble().arithmetic.scale);
    // The lead of the rival's margin. At most four roundings lie between a sum and its margin.
    const Estimate lead{
        .origin = scale * (gain.origin + loss.origin) +
                  (margin_of_sum(model_, rival_, 0) - margin_of_sum(model_, target_, 0)),
        .unit = scale * gain.unit,
        .error = scale * (gain.error + loss.error) + (8 * roundoff_ + 0x1p-48) * size_ + 0x1p-140};
    // A tie goes to the first class, so it only helps a rival that comes first.
    return Thresholds{lead.may_reach(rival_ < target_ ? -tie_ : 0),
                      lead.must_reach(std::nextafter(rival_ < target_ ? 0 : tie_, infinity)),
                      Estimate{.unit = lead.unit, .error = lead.error + tie_}.noise()};
  }

  [[nodiscard]] bool rules_out(const Box& box) const override {
    const double best = margins(rival_, box).hi;
    const double worst = margins(target_, box).lo;
    if (rival_ > target_ && best <= worst) return true;
    if (model_.ensemble().classes.by_margin) return best < worst;
    if (couples_outputs(model_.ensemble().link)) return worst - best > tie_;

    const double rival = apply_link(model_.ensemble(), best);
    const double target = apply_link(model_.ensemble(), worst);
    return rival_ > target_ ? rival <= target : rival < target;
  }

 private:
  [[nodiscard]] Interval margins(std::size_t output, const Box& box) const {
    const Interval sums = sum_bounds(all_.oracle_, output, box);
    const double first = margin_of_sum(model_, output, sums.lo);
    const double second = margin_of_sum(model_, output, sums.hi);
    return {std::min(first, second), std::max(first, second)};
  }

  /// Two margins that are further apart than this cannot both give the largest prediction.
  [[nodiscard]] double widest_tie(const Box& box) const {
    const Link& link = model_.ensemble().link;
    if (model_.ensemble().classes.by_margin) return 0;
    const double slope = link.slope / link.divisor;
    const double in_argument = 8 * roundoff_ * size_ + 0x1p-140 / slope;
    switch (link.function) {
      case Link::Function::identity:
      case Link::Function::argmax:
        return in_argument;
      case Link::Function::softmax:
        return in_argument + 16 * roundoff_ / slope;
      case Link::Function::logistic: {
        // The lesser margin of the two decides how flat the curve is, and both ends are flat.
        const Interval rival = margins(rival_, box);
        const Interval target = margins(target_, box);
        const double flatness = 1 + std::exp(slope * std::min(rival.hi, target.hi));
        const bool underflows = slope * std::max(rival.lo, target.lo) < std::log(roundoff_) * 4;
        if (link.mirrored || underflows || roundoff_ * flatness > 0.01) return infinity;
        return in_argument + 16 * roundoff_ * flatness / slope;
      }
      default:
        return infinity;
    }
  }

  const Model& model_;
  std::size_t rival_;
  std::size_t target_;
  double size_ = 0;  // Bounds both margins and every step towards them.
  double roundoff_ = 0;
  double tie_ = 0;
};

Escapes::Escapes(const Oracle& oracle, const Target& target) : oracle_(oracle) {
  validate_target(oracle, target);
  const Class* const label = std::get_if<Class>(&target);
  if (label != nullptr && oracle.model().outputs() > 1) {
    among_several_ = *label;
    for (std::size_t rival = 0; rival < oracle.model().outputs(); ++rival) {
      if (rival != label->index) escapes_.push_back(std::make_unique<Rival>(*this, rival));
    }
  } else {
    output_ = oracle.options().output.value_or(0);
    sums_ = label != nullptr ? sums_of_class(oracle, *label)
                             : sums_within(oracle, std::get<Interval>(target));
    if (sums_.hi < infinity) escapes_.push_back(std::make_unique<PastEnd>(*this, 1));
    if (sums_.lo > -infinity) escapes_.push_back(std::make_unique<PastEnd>(*this, -1));
  }
  for (const auto& escape : escapes_) goals_.push_back(escape.get());
}

Escapes::~Escapes() = default;

std::span<Goal* const> Escapes::aim(const Box& box, Slab* slab, bool whole_slab) {
  slab_ = slab;
  whole_slab_ = whole_slab;
  found_ = false;
  for (const auto& escape : escapes_) {
    escape->witness().clear();
    escape->aim(box);
  }
  return goals_;
}

bool Escapes::leaves_target(const Point& point) const {
  if (!among_several_) return !sums_.contains(sum_at(oracle_, output_, point));
  const Model& model = oracle_.model();
  std::vector<double> margins(model.outputs());
  for (std::size_t output = 0; output < margins.size(); ++output) {
    margins[output] = margin_of_sum(model, output, sum_at(oracle_, output, point));
  }
  return class_of_margins(model, margins) != among_several_->index;
}

const Point* Escapes::witness(std::size_t goal) const {
  const Point& point = escapes_[goal]->witness();
  return point.empty() ? nullptr : &point;
}

}  // namespace bbxp
