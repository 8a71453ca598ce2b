add_folder_test(readers conformance_test.cpp)
