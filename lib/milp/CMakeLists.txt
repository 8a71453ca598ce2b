target_sources(bbxp PRIVATE conditions.cpp lp_writer.cpp milp.cpp trees.cpp)
