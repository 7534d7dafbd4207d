# Every build compiles the targets, so that they keep up with the code and clang-tidy sees them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_include_directories(fuzz_targets PRIVATE ..)
target_compile_options(fuzz_targets PRIVATE -O0)
target_link_libraries(fuzz_targets PUBLIC task rules import target energy GTest::gmock)

if(MOTESMITH_FUZZ)
  # This one file spares building the rest of its module.
  add_executable(fuzzer ${PROJECT_SOURCE_DIR}/src/trials/command_output.cpp)
  target_link_libraries(fuzzer fuzz_targets -fsanitize=fuzzer)
  # scripted_port.cpp takes its place.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/target/serial_port.cpp TARGET_DIRECTORY target
                              PROPERTIES HEADER_FILE_ONLY ON)
endif()
