#include "readers/catboost_features.hpp"

#include <fmt/format.h>

#include <map>
#include <string_view>

#include "text/names.hpp"
#include "text/quoting.hpp"

namespace bbxp::readers {
namespace {

constexpr const char* save_with_pool =
    R"(Save it with its training pool: model.save_model("model.json", format="json", pool=pool).)";

/// The same 32 bits are written signed in splits and unsigned in the table.
std::uint32_t hash_of(const Json& value) { return value.integer(INT32_MIN, UINT32_MAX); }

bool nan_is_true(const Json& treatment) {
  const std::string_view word = treatment.string();
  if (word != "AsTrue" && word != "AsFalse" && word != "AsIs") {
    treatment.fail(fmt::format("{} is none of AsTrue, AsFalse, AsIs", cite(word)));
  }
  return word == "AsTrue";
}

void refuse_unsupported(const Json& info) {
  if (!info.items_of("ctrs").empty()) {
    throw Error("the model uses target statistics (CTRs) of its categorical features",
                "Train with a one_hot_max_size no less than any feature's number of categories.");
  }
  if (!info.items_of("text_features").empty() || !info.items_of("embedding_features").empty()) {
    throw Error("the model has text or embedding features", "Train without them.");
  }
}

/// Columns that had no names are left empty, or are named by their positions.
void forget_positional_names(std::vector<Feature>& features) {
  for (std::size_t column = 0; column < features.size(); ++column) {
    const std::string& name = features[column].name;
    if (!name.empty() && name != fmt::to_string(column)) return;
  }
  for (Feature& feature : features) feature.name.clear();
}

}  // namespace

CatboostFeatures::CatboostFeatures(Reading& reading, const Json& info,
                                   std::vector<Feature>& features) {
  refuse_unsupported(info);
  const std::vector<Json> floats = info.items_of("float_features");
  const std::vector<Json> categoricals = info.items_of("categorical_features");
  features = make_features(reading, floats.size() + categoricals.size());
  std::vector<bool> taken(features.size());
  const auto take_column = [&](const Json& entry, std::size_t position) {
    if (entry["feature_index"].index(features.size()) != position) {
      entry.fail("the features are out of order");
    }
    const std::uint32_t column = entry["flat_feature_index"].index(features.size());
    if (taken[column]) entry.fail("two features have the same column");
    taken[column] = true;
    if (const auto name = entry.find("feature_id")) features[column].name = name->string();
    return column;
  };
  for (const Json& entry : floats) {
    numerical_.push_back(
        {take_column(entry, numerical_.size()), nan_is_true(entry["nan_value_treatment"])});
  }
  for (const Json& entry : categoricals) {
    categorical_.push_back({take_column(entry, categorical_.size())});
  }
  forget_positional_names(features);
  if (!categoricals.empty()) read_labels(reading, info, features);
}

void CatboostFeatures::read_labels(Reading& reading, const Json& info,
                                   std::vector<Feature>& features) {
  if (reading.options().codes) {
    throw Error("CatBoost's categories have labels and no codes", "Leave out `codes`.");
  }
  std::unordered_map<std::uint32_t, std::string_view> table;
  for (const Json& entry : info.items_of("cat_features_hash")) {
    table.emplace(hash_of(entry["hash"]), entry["value"].string());
  }
  if (table.empty()) throw Error("the file lacks the labels of its categories", save_with_pool);

  // One table serves all features. A label that no tree tests may be of any, so each gets those.
  const std::vector<Json> entries = info.items_of("categorical_features");
  auto untested = table;
  for (const Json& entry : entries) {
    for (const Json& value : entry.items_of("values")) untested.erase(hash_of(value));
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    std::map<std::string_view, std::uint32_t> sorted;
    for (const Json& value : entries[index].items_of("values")) {
      const auto known = table.find(hash_of(value));
      if (known == table.end())
        value.fail("this category has no label in the file", save_with_pool);
      sorted.emplace(known->second, known->first);
    }
    // CatBoost holds Booleans as 1 and 0, and another feature's words must not hide those.
    const bool may_be_boolean = sorted.contains("0") || sorted.contains("1");
    for (const auto& [hash, label] : sorted.empty() && untested.empty() ? table : untested) {
      const std::string word = fold_name(label);
      if (!may_be_boolean || (word != "true" && word != "false")) sorted.emplace(label, hash);
    }
    Feature& feature = features[categorical_[index].column];
    feature.kind = Feature::Kind::categorical;
    feature.unseen = Feature::Unseen::other;
    for (const auto& [label, hash] : sorted) {
      reading.charge(1, 2 * sizeof(std::string) + label.size());
      categorical_[index].code_of_hash[hash] = static_cast<Code>(feature.labels.size());
      feature.labels.emplace_back(label);
    }
  }
}

Node CatboostFeatures::read_split(const Json& split, std::uint32_t if_false,
                                  std::uint32_t if_true) const {
  const std::string_view type = split["split_type"].string();
  if (type == "FloatFeature") {
    const Numerical& feature = numerical_[split["float_feature_index"].index(numerical_.size())];
    return {.feature = feature.column,
            .threshold = split["border"].f32(),
            .left = if_false,
            .right = if_true,
            .missing_goes_left = !feature.nan_is_true};
  }
  if (type != "OneHotFeature") split.fail(fmt::format("{} splits are not supported", cite(type)));
  const Categorical& feature = categorical_[split["cat_feature_index"].index(categorical_.size())];
  const auto code = feature.code_of_hash.find(hash_of(split["value"]));
  if (code == feature.code_of_hash.end()) split.fail("the category is not among the feature's");
  return {
      .feature = feature.column, .categories = {code->second}, .left = if_true, .right = if_false};
}

}  // namespace bbxp::readers
