find_program(BBXP_CBC cbc REQUIRED)
add_folder_test(milp cbc.cpp milp_test.cpp)
target_compile_definitions(milp_test PRIVATE BBXP_CBC="${BBXP_CBC}")
target_link_libraries(milp_test PRIVATE random_models)
