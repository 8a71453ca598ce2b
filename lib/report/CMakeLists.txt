target_sources(bbxp PRIVATE
  csv.cpp digits.cpp info.cpp json.cpp json_values.cpp layout.cpp report.cpp text.cpp wording.cpp
  witness_text.cpp)
