cmake_minimum_required(VERSION 3.22)
project(explain_rows LANGUAGES CXX)

find_package(bbxp REQUIRED)

add_executable(explain_rows explain_rows.cpp)
target_link_libraries(explain_rows PRIVATE bbxp::bbxp)
