# The runtime, the boards, the report's style and script, the export templates and our own rules are
# compiled in, so the program needs no data folder.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     runtime/*.c runtime/*.h boards/* src/*.css src/*.js src/*.json src/*.mustache src/*.pl src/*.rules src/cluster/*.py)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/assets.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=${PROJECT_BINARY_DIR}/assets.cpp -P cmake/embed.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${assets} cmake/embed.cmake
  VERBATIM)
add_library(motesmith_assets STATIC ${PROJECT_BINARY_DIR}/assets.cpp)
target_include_directories(motesmith_assets PUBLIC src include ${PROJECT_SOURCE_DIR})

# Builds src/NAME as a library, and tests/NAME as the program NAME_test.
function(motesmith_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})

  file(GLOB tests CONFIGURE_DEPENDS tests/${name}/*.cpp)
  if(MOTESMITH_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test ${name} GTest::gmock GTest::gtest_main)
    target_include_directories(${name}_test PRIVATE tests)
    target_compile_definitions(${name}_test PRIVATE MOTESMITH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Tests compile slowly and run quickly.
    target_compile_options(${name}_test PRIVATE -O0)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
  endif()
endfunction()
