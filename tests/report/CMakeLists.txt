add_folder_test(report batch_test.cpp report_test.cpp)
