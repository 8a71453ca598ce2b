target_sources(bbxp PRIVATE error.cpp files.cpp names.cpp numbers.cpp quoting.cpp)
