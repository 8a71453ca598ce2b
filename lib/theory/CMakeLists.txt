target_sources(bbxp PRIVATE
  categorical_variable.cpp condition_parser.cpp condition_text.cpp forest.cpp ordered_variable.cpp
  theory.cpp translation.cpp value_grid.cpp)
