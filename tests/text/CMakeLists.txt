add_folder_test(text text_test.cpp)
