foreach(name model table domain condition)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE bbxp)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  list(APPEND fuzzers ${name}_fuzzer)
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})

# A short run of `runs` inputs, from the files that match the remaining arguments. The list of seeds
# is kept, so a longer run is: bin/model_fuzzer -seed_inputs=@tests/fuzz/onnx.seeds
function(add_fuzz_test name fuzzer runs)
  file(GLOB seeds ${ARGN})
  list(JOIN seeds "," seeds)
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/${name}.seeds" "${seeds}")
  add_test(NAME fuzz.${name} COMMAND ${fuzzer}_fuzzer -seed=1 -runs=${runs} -timeout=60
           -malloc_limit_mb=512 -verbosity=0 -seed_inputs=@${name}.seeds)
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
endfunction()

set(cases "${PROJECT_SOURCE_DIR}/tests/conformance")
add_fuzz_test(xgboost model 5000 ${cases}/xgb*/model.json ${cases}/xgb*/model.bin)
add_fuzz_test(ubjson model 5000 ${cases}/xgb*/model.ubj)
add_fuzz_test(lightgbm model 5000 ${cases}/lgb*/model.txt)
add_fuzz_test(catboost model 5000 ${cases}/cb*/model.json)
add_fuzz_test(onnx model 5000 ${cases}/onnx*/model.onnx)
add_fuzz_test(native model 20000 ${PROJECT_SOURCE_DIR}/examples/loan.json ../readers/version-1.json)
add_fuzz_test(table table 6000 seeds/table/*)
add_fuzz_test(domain domain 20000 ../domain/*.domain)
add_fuzz_test(condition condition 10000 seeds/condition/*)
