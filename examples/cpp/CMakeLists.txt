cmake_minimum_required(VERSION 3.16)
project(search_example LANGUAGES CXX)

find_package(motesmith 0.1 REQUIRED)
add_executable(search_example search_example.cpp)
target_link_libraries(search_example motesmith::motesmith)
