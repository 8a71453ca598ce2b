add_folder_test(search brute_force_test.cpp techniques_test.cpp)
target_link_libraries(search_test PRIVATE random_models Boost::headers)
