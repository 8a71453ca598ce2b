target_sources(bbxp PRIVATE
  by_position.cpp cell_reader.cpp columns.cpp decimal_marks.cpp labels.cpp row_reader.cpp
  scanner.cpp spellings.cpp table.cpp)
