#include "readers/lightgbm_pairing.hpp"

#include "readers/samples.hpp"

namespace bbxp::readers {
namespace {

using testing::ElementsAre;

SeenValues categorical(double codes) { return {.is_categorical = true, .greatest = codes - 1}; }
SeenValues integers(double count) { return {.greatest = count - 1}; }
const SeenValues fractions{.may_be_codes = false, .greatest = 2};

LabelList words(std::size_t size) { return {.size = size}; }
LabelList numbers(std::size_t size) { return {.size = size, .hides_mistakes = true}; }

LabelPairing paired(const std::vector<SeenValues>& features, const std::vector<LabelList>& lists) {
  const LoadOptions options;
  Reading reading(options, 0);
  return pair_lists(reading, features, lists);
}

TEST(LabelPairing, IsInOrderForPandasDefaults) {
  EXPECT_THAT(paired({integers(3), categorical(3), categorical(5)}, {words(3), words(5)}).owners,
              ElementsAre(1, 2));
}

TEST(LabelPairing, PassesOverACategoricalColumnOfIntegers) {
  EXPECT_THAT(paired({categorical(9), categorical(4)}, {numbers(4)}).owners, ElementsAre(1));
}

TEST(LabelPairing, FindsTheOnlyFeatureThatCanBeAnOrderedCategory) {
  EXPECT_THAT(paired({fractions, integers(90), integers(3)}, {numbers(3)}).owners, ElementsAre(2));
}

TEST(LabelPairing, IsInDoubtWhereTwoFeaturesFit) {
  for (const LabelList& list : {words(3), numbers(3)}) {
    const LabelPairing pairing = paired({integers(3), fractions, integers(3)}, {list});
    EXPECT_THAT(pairing.owners, ElementsAre());
    EXPECT_THAT(pairing.in_doubt, ElementsAre(0, 2));
  }
}

TEST(LabelPairing, DoubtsACategoricalFeatureThatAnOrderedCategoryFitsBetter) {
  EXPECT_THAT(paired({integers(4), categorical(3)}, {numbers(4)}).in_doubt, ElementsAre(0, 1));
}

}  // namespace
}  // namespace bbxp::readers
