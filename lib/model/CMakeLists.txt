target_sources(bbxp PRIVATE link.cpp model.cpp validate.cpp)
