target_sources(bbxp PRIVATE
  batch.cpp check.cpp drop_order.cpp escapes.cpp explain.cpp inquiry.cpp oracle.cpp outputs.cpp range.cpp scouts.cpp)
