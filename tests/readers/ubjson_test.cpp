#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "bbxp/error.hpp"
#include "readers/json.hpp"

namespace bbxp::readers {
namespace {

TEST(Ubjson, ReadsWhatAnotherLibraryWritesAndRefusesEachPrefixOfIt) {
  const auto value =
      nlohmann::json::parse(R"({"empty": [], "text": "caf\u00e9", "yes": [true, true],
      "none": null, "nested": {"a": {}}, "reals": [0.1, -2.5e300], "long": 9007199254740993,
      "whole": [0, -1, 200, -30000, 2000000000, -5000000000]})");
  for (const auto& [counted, typed] : {std::pair{false, false}, {true, false}, {true, true}}) {
    std::string bytes;
    nlohmann::json::to_ubjson(value, bytes, counted, typed);
    const Document document = parse_ubjson(bytes);
    const Json read(document);
    EXPECT_TRUE(read["empty"].items().empty());
    EXPECT_EQ(read["text"].string(), "caf\u00e9");
    EXPECT_TRUE(read["yes"].items(2)[1].boolean());
    EXPECT_TRUE(read["none"].is_null());
    EXPECT_TRUE(read["nested"]["a"].is_object());
    EXPECT_EQ(read["long"].label(), "9007199254740993");
    for (const char* key : {"reals", "whole"}) {
      for (std::size_t at = 0; const Json& number : read[key].items(value[key].size()))
        EXPECT_EQ(number.f64(), value[key][at++].get<double>());
    }
    for (std::size_t size = 0; size < bytes.size(); ++size)
      EXPECT_THROW(parse_ubjson(bytes.substr(0, size)), Error) << size;
    EXPECT_THROW(parse_ubjson(bytes + 'Z'), Error);
  }
}

TEST(Ubjson, RefusesEndlessCountsAndNesting) {
  EXPECT_THROW(parse_ubjson("[$Z#L\x7f\xff\xff\xff\xff\xff\xff\xff"), Error);
  EXPECT_THROW(parse_ubjson("[#i\xff"), Error);
  EXPECT_THROW(parse_ubjson(std::string(100'000, '[')), Error);
}

}  // namespace
}  // namespace bbxp::readers
