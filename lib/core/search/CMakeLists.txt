# Only Highway's headers are used, and its assertions would need its library. Targets other than
# AVX-512, AVX2 and the portable one would only slow the build.
find_path(BBXP_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
target_include_directories(bbxp_core SYSTEM PRIVATE ${BBXP_HIGHWAY_INCLUDE_DIR})
set(unused "HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
set_property(SOURCE packing.cpp dual_bound.cpp TARGET_DIRECTORY bbxp_core PROPERTY COMPILE_DEFINITIONS
  HWY_IS_DEBUG_BUILD=0 HWY_BROKEN_EMU128=1 "HWY_DISABLED_TARGETS=(${unused})")
