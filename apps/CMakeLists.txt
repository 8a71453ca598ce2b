find_package(CLI11 REQUIRED)

add_executable(bbxp_command
  command_line.cpp console.cpp flag_values.cpp inputs.cpp main.cpp mismatch.cpp out_file.cpp
  progress_bar.cpp questions.cpp row_loop.cpp score_sample.cpp scores.cpp
  commands/check.cpp commands/domain.cpp commands/explain.cpp commands/export.cpp
  commands/info.cpp commands/predict.cpp commands/range.cpp)
set_target_properties(bbxp_command PROPERTIES OUTPUT_NAME bbxp)
target_include_directories(bbxp_command PRIVATE .)
target_compile_definitions(bbxp_command PRIVATE BBXP_VERSION="${PROJECT_VERSION}")
target_link_libraries(bbxp_command PRIVATE bbxp CLI11::CLI11 fmt::fmt TBB::tbb)

install(TARGETS bbxp_command)
