#pragma once

#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "bbxp/table.hpp"
#include "support/files.hpp"
#include "text/numbers.hpp"

namespace bbxp::test {

using Lines = std::vector<std::string>;

inline Model model_of(std::vector<Feature> features) {
  return Model({.features = std::move(features)});
}

inline Feature categorical(std::string name, Lines labels,
                           Feature::Unseen unseen = Feature::Unseen::error,
                           LabelType type = LabelType::text) {
  return {std::move(name), Feature::Kind::categorical, std::move(labels), type, unseen};
}

/// What came of a table: for each row its values, with _ for a missing one, or its problem.
struct Reading {
  Lines rows;
  Lines notices;
};

inline Reading read(const std::string& text, const Model& model, TableOptions options = {}) {
  Reading reading;
  options.notice = [&](const std::string& notice) { reading.notices.push_back(notice); };
  std::istringstream stream(text);
  RowReader reader(stream, "t.csv", model, options);
  while (const auto record = reader.next()) {
    std::string shown = record->problem ? Error(*record->problem).what() : "";
    for (const double value : record->row) {
      shown += shown.empty() ? "" : " ";
      shown += std::isnan(value) ? "_" : shortest(value);
    }
    for (const std::string& cell : record->carried) shown += record->problem ? "" : " #" + cell;
    reading.rows.push_back(shown);
  }
  return reading;
}

inline auto reading(std::string text, Model model, TableOptions options = {}) {
  return [text = std::move(text), model = std::move(model), options = std::move(options)] {
    read(text, model, options);
  };
}

}  // namespace bbxp::test
