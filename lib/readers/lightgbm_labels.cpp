#include "readers/lightgbm_labels.hpp"

#include <algorithm>
#include <vector>

#include "readers/words.hpp"
#include "text/numbers.hpp"

namespace bbxp::readers {
namespace {

bool is_categorical(const Feature& feature) { return feature.kind == Feature::Kind::categorical; }

/// For each feature, the largest code that training saw or that a tree tests.
std::vector<double> largest_codes(const LightgbmCategories& categories, const Ensemble& ensemble) {
  std::vector<double> largest(ensemble.features.size(), -1);
  for (std::size_t index = 0; index < categories.feature_infos.size(); ++index) {
    for (const std::string_view code : split_words(categories.feature_infos[index], ':')) {
      largest[index] = std::max(largest[index], parse_number(code).value_or(-1));
    }
  }
  for (const Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      if (node.categories.empty()) continue;
      largest[node.feature] = std::max<double>(largest[node.feature], node.categories.back());
    }
  }
  return largest;
}

}  // namespace

void declare_categorical(const LightgbmCategories& categories, std::span<Feature> features) {
  for (const std::string_view word : split_words(categories.parameter, ',')) {
    const double index = parse_number(word).value_or(-1);
    if (index >= 0 && index < static_cast<double>(features.size())) {
      features[static_cast<std::size_t>(index)].kind = Feature::Kind::categorical;
    }
  }
  for (std::size_t index = 0; index < categories.feature_infos.size(); ++index) {
    const std::string_view info = categories.feature_infos[index];
    if (info != "none" && !info.starts_with('[')) features[index].kind = Feature::Kind::categorical;
  }
}

void pair_labels(Reading& reading, const LightgbmCategories& categories, Ensemble& ensemble) {
  if (categories.pandas.empty() || reading.options().codes) return;
  const Document document = parse_json(categories.pandas);
  const auto lists = Json(document).is_null() ? std::vector<Json>{} : Json(document).items();
  if (lists.empty()) return;

  // The file does not say which columns the lists belong to, so check the guess as far as we can.
  std::vector<Feature>& features = ensemble.features;
  const std::vector<double> largest = largest_codes(categories, ensemble);
  bool fits = std::ranges::count_if(features, is_categorical) == std::ssize(lists);
  auto list = lists.begin();
  for (std::size_t index = 0; fits && index < features.size(); ++index) {
    if (!is_categorical(features[index])) continue;
    set_labels(features[index], list++->items());
    features[index].unseen = Feature::Unseen::missing;
    fits = largest[index] < static_cast<double>(features[index].labels.size());
  }
  if (fits) return;
  for (Feature& feature : features) feature.labels.clear();
  reading.note(
      "every column that was a pandas category takes codes (column.cat.codes), not labels: the "
      "file's lists of labels do not pair up with its categorical features");
}

}  // namespace bbxp::readers
