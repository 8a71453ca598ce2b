# Configured on its own, this folder builds the timing driver against an installed bbxp.
cmake_minimum_required(VERSION 3.22)
project(bbxp_timing LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(bbxp REQUIRED)
endif()
find_package(nlohmann_json 3.11 REQUIRED)

add_executable(bbxp_timing timing.cpp)
target_link_libraries(bbxp_timing PRIVATE bbxp::bbxp nlohmann_json::nlohmann_json)
