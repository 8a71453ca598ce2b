add_folder_test(model model_test.cpp validate_test.cpp)
