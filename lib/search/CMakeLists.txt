target_sources(bbxp PRIVATE
  ascent.cpp branching.cpp budget.cpp components.cpp diver.cpp frontier.cpp goal.cpp leaf_masks.cpp
  lines.cpp packing.cpp rescaling.cpp restriction.cpp row_finder.cpp scores.cpp search.cpp
  shifting.cpp slab.cpp)

# AVX-512, AVX2 or portable code is chosen at run time. Other targets would only slow the build.
find_path(BBXP_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
target_include_directories(bbxp SYSTEM PRIVATE ${BBXP_HIGHWAY_INCLUDE_DIR})
set_source_files_properties(packing.cpp shifting.cpp TARGET_DIRECTORY bbxp PROPERTIES
  COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
