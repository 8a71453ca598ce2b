#include "readers/lightgbm_pairing.hpp"

#include <algorithm>

#include "model/arithmetic.hpp"

namespace bbxp::readers {
namespace {

/// The labels that would lie outside the codes that training saw. Infinite if the list cannot be
/// the feature's.
double unused_labels(const SeenValues& feature, const LabelList& list) {
  const auto size = static_cast<double>(list.size);
  if (!feature.may_be_codes || feature.greatest >= size) return infinity;
  if (feature.greatest < feature.least) return feature.is_categorical ? 0 : size;
  return size - (feature.greatest - feature.least + 1);
}

/// For each list and feature, the least cost of a pairing that joins them. List `l` can go only to
/// the features from `l` to `l + spare`, since the others must keep their order around it.
class Costs {
 public:
  Costs(Reading& reading, std::span<const SeenValues> features, std::span<const LabelList> lists)
      : width_(features.size() - lists.size() + 1) {
    reading.charge(lists.size() * width_, sizeof(double));
    through_.resize(lists.size() * width_);
    // Between equal fits, a categorical feature is likelier than an ordered one. Over all the
    // lists, this counts for less than one label.
    const double of_order = 0x1p-21;
    const auto cost = [&](std::size_t list, std::size_t shift) {
      const SeenValues& feature = features[list + shift];
      return unused_labels(feature, lists[list]) + (feature.is_categorical ? 0 : of_order);
    };
    std::vector<double> before(width_);
    for (std::size_t list = 0; list < lists.size(); ++list) {
      double least = infinity;
      for (std::size_t shift = 0; shift < width_; ++shift) {
        through_[list * width_ + shift] = before[shift] + cost(list, shift);
        before[shift] = least = std::min(least, through_[list * width_ + shift]);
      }
    }
    std::vector<double> after(width_);
    for (std::size_t list = lists.size(); list-- > 0;) {
      double least = infinity;
      for (std::size_t shift = width_; shift-- > 0;) {
        through_[list * width_ + shift] += after[shift];
        after[shift] = least = std::min(least, after[shift] + cost(list, shift));
      }
    }
  }

  /// From the feature with the list's own number on.
  [[nodiscard]] std::span<const double> of(std::size_t list) const {
    return std::span(through_).subspan(list * width_, width_);
  }

 private:
  std::size_t width_;
  std::vector<double> through_;
};

}  // namespace

std::optional<std::vector<std::size_t>> pair_in_order(std::span<const SeenValues> features,
                                                      std::span<const LabelList> lists) {
  std::vector<std::size_t> owners;
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    if (!features[feature].is_categorical) continue;
    if (owners.size() == lists.size() ||
        unused_labels(features[feature], lists[owners.size()]) == infinity) {
      return {};
    }
    owners.push_back(feature);
  }
  return owners.size() == lists.size() ? std::optional(owners) : std::nullopt;
}

LabelPairing pair_lists(Reading& reading, std::span<const SeenValues> features,
                        std::span<const LabelList> lists) {
  LabelPairing pairing;
  const auto doubt = [&](const auto& is_suspect) {
    pairing.owners.clear();
    for (std::size_t feature = 0; feature < features.size(); ++feature) {
      if (is_suspect(feature)) pairing.in_doubt.push_back(feature);
    }
    return pairing;
  };
  const auto may_be_codes = [&](std::size_t feature) { return features[feature].may_be_codes; };
  if (lists.size() > features.size()) return doubt(may_be_codes);

  const Costs costs(reading, features, lists);
  const double best = std::ranges::min(costs.of(0));
  if (best == infinity) return doubt(may_be_codes);

  // pandas' default gives the usual pairing. Any other needs two unusual settings at once, so it is
  // a rival only if it fits no worse or, for words, only if it alone fits perfectly.
  const auto usual = pair_in_order(features, lists);
  double usual_cost = 0;
  for (std::size_t list = 0; usual && list < lists.size(); ++list)
    usual_cost += unused_labels(features[(*usual)[list]], lists[list]);
  const auto is_rival = [&](std::size_t list, std::size_t feature) {
    const double cost = costs.of(list)[feature - list];
    const bool hides = lists[list].hides_mistakes;
    if (!usual) return hides ? cost < infinity : cost == best;
    const double own = unused_labels(features[feature], lists[list]);
    const double of_usual = unused_labels(features[(*usual)[list]], lists[list]);
    return hides ? cost < usual_cost + 1 && own <= of_usual : cost < 1 && of_usual > 0;
  };

  bool is_sure = true;
  std::vector<bool> suspects(features.size());
  for (std::size_t list = 0; list < lists.size(); ++list) {
    const std::span<const double> own = costs.of(list);
    const std::size_t owner =
        usual ? (*usual)[list] : list + (std::ranges::min_element(own) - own.begin());
    pairing.owners.push_back(owner);
    for (std::size_t feature = list; feature < list + own.size(); ++feature) {
      is_sure = is_sure && (feature == owner || !is_rival(list, feature));
      if (own[feature - list] < infinity) suspects[feature] = true;
    }
  }
  return is_sure ? pairing : doubt([&](std::size_t feature) -> bool { return suspects[feature]; });
}

}  // namespace bbxp::readers
