#pragma once

#include <string>
#include <string_view>

#include "bbxp/model_file.hpp"
#include "support/files.hpp"
#include "text/files.hpp"

namespace bbxp::test {

/// The bytes of a conformance case's file, such as "xgb_dart/model.json".
inline std::string sample(std::string_view path) {
  return read_file(source_dir / "tests/conformance" / path, 1 << 24);
}

/// Replaces the first `from`, which must be there.
inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

/// The message with which a model is refused; empty if it loads.
inline std::string refusal(std::string_view bytes, const LoadOptions& options = {}) {
  try {
    parse_model(bytes, options);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

/// All that is said while a model loads.
inline std::string notices(std::string_view bytes, LoadOptions options = {}) {
  std::string said;
  options.notice = [&](const std::string& notice) { said += notice; };
  parse_model(bytes, options);
  return said;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string whole;
  while (count-- > 0) whole += text;
  return whole;
}

}  // namespace bbxp::test

#define EXPECT_REFUSED(bytes, words) \
  EXPECT_THAT(bbxp::test::refusal(bytes), testing::HasSubstr(words))
