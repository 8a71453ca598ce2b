#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "bbxp/ensemble.hpp"
#include "readers/json.hpp"
#include "readers/reading.hpp"

namespace bbxp::readers {

/// CatBoost's `features_info`. Its splits count numerical and categorical features apart, and name
/// a category by its label's hash.
class CatboostFeatures {
 public:
  /// Fills `features`.
  CatboostFeatures(Reading& reading, const Json& info, std::vector<Feature>& features);

  /// A node with the test of `split`, and with the children for its two outcomes.
  [[nodiscard]] Node read_split(const Json& split, std::uint32_t if_false,
                                std::uint32_t if_true) const;

 private:
  struct Numerical {
    std::uint32_t column;
    bool nan_is_true;
  };
  struct Categorical {
    std::uint32_t column;
    std::unordered_map<std::uint32_t, Code> code_of_hash{};
  };

  void read_labels(Reading& reading, const Json& info, std::vector<Feature>& features);

  std::vector<Numerical> numerical_;
  std::vector<Categorical> categorical_;
};

}  // namespace bbxp::readers
