target_sources(bbxp PRIVATE
  json.cpp json_text.cpp lightgbm.cpp lightgbm_labels.cpp lightgbm_text.cpp model_file.cpp native.cpp
  native_writer.cpp reading.cpp refusals.cpp ubjson.cpp xgboost.cpp
  xgboost_objective.cpp)
