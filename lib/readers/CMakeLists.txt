target_sources(bbxp PRIVATE
  catboost.cpp catboost_features.cpp json.cpp json_text.cpp lightgbm.cpp lightgbm_labels.cpp lightgbm_text.cpp model_file.cpp native.cpp
  native_writer.cpp onnx.cpp onnx_graph.cpp onnx_proto.cpp onnx_trees.cpp reading.cpp refusals.cpp ubjson.cpp xgboost.cpp
  xgboost_objective.cpp)
