add_folder_test(table cells_test.cpp columns_test.cpp real_files_test.cpp records_test.cpp)
