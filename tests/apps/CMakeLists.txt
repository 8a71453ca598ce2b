add_folder_test(apps
  docs_test.cpp expect_test.cpp explain_test.cpp flags_test.cpp range_check_test.cpp rows_test.cpp
  shell.cpp terminal_test.cpp usage_test.cpp)
add_dependencies(apps_test bbxp_command)
target_compile_definitions(apps_test PRIVATE BBXP_COMMAND_DIR="$<TARGET_FILE_DIR:bbxp_command>")
