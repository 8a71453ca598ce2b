add_folder_test(domain draft_test.cpp file_test.cpp validate_test.cpp)
