add_folder_test(readers conformance_test.cpp framework_test.cpp limits_test.cpp native_test.cpp
                onnx_test.cpp)
