target_sources(bbxp PRIVATE
  check.cpp escapes.cpp explain.cpp inquiry.cpp oracle.cpp outputs.cpp range.cpp)
