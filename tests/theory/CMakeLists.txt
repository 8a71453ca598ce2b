add_folder_test(theory conditions_test.cpp)
