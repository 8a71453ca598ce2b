# TBB's library is not instrumented, so its own hand-overs are invisible, and its headers are left
# out too. The search orders its threads through atomics and mutexes of its own, which are seen.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "BBXP_THREAD_SANITIZER needs Clang: add -DCMAKE_CXX_COMPILER=clang++-16")
endif()
file(WRITE "${PROJECT_BINARY_DIR}/ignorelist.txt" "src:*/tbb/*\n")
add_compile_options(-O1 -UNDEBUG -gline-tables-only -fsanitize=thread
                    -fsanitize-ignorelist=${PROJECT_BINARY_DIR}/ignorelist.txt)
add_link_options(-fsanitize=thread)
