add_folder_test(queries
  anytime_test.cpp class_ties_test.cpp large_models_test.cpp loan_test.cpp reference_test.cpp)
