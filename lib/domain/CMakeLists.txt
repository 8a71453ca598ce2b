target_sources(bbxp PRIVATE draft.cpp lexer.cpp one_hot.cpp parse.cpp validate.cpp write.cpp)
