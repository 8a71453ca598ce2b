target_sources(bbxp PRIVATE validate.cpp)
