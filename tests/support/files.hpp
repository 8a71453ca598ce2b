#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "bbxp/error.hpp"
#include "bbxp/model_file.hpp"

namespace bbxp::test {

inline const std::filesystem::path source_dir = BBXP_SOURCE_DIR;
inline const std::filesystem::path shared_dir = BBXP_SHARED_DIR;
/// The one that gave the conformance cases' outputs.
inline constexpr auto conformance_runtime = LoadOptions::Onnxruntime::before_1_26;

/// Matches a function that throws an Error whose message holds `words`.
inline auto fails_with(const std::string& words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

}  // namespace bbxp::test

#define SKIP_WITHOUT_SHARED_DIR()                       \
  if (!std::filesystem::exists(bbxp::test::shared_dir)) \
  GTEST_SKIP() << "needs the reference models in " << bbxp::test::shared_dir
