# Instruments every target for libFuzzer, AddressSanitizer and UBSan.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "BBXP_FUZZ needs Clang: add -DCMAKE_CXX_COMPILER=clang++-16")
endif()
add_compile_options(-O1 -UNDEBUG -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/ignorelist.txt)
add_link_options(-fsanitize=address,undefined)
