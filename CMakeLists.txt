cmake_minimum_required(VERSION 3.25)
project(motesmith VERSION 0.1.0 LANGUAGES C CXX)

option(MOTESMITH_TESTS "Build the tests and benchmarks" ON)
option(MOTESMITH_PYTHON "Build the Python package; it needs nanobind" OFF)
option(MOTESMITH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MOTESMITH_FUZZ "Build for libFuzzer; it needs Clang and MOTESMITH_SANITIZE" OFF)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# The device's kernels, built for the host. Nothing here may change how floats round.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c runtime/host/*.cpp)
add_library(runtime STATIC ${runtime_sources})
target_compile_options(runtime PRIVATE -pedantic -Wconversion $<$<NOT:$<BOOL:${MOTESMITH_SANITIZE}>>:-O3>)
target_include_directories(runtime PRIVATE runtime)
target_link_libraries(runtime PRIVATE PkgConfig::hwy)
# runtime/host has twins of these, which call them under other names.
foreach(kernel ms_dot ms_multiply_panel)
  set_property(SOURCE runtime/nn/microkernels/${kernel}.c PROPERTY COMPILE_DEFINITIONS ${kernel}=${kernel}_plain)
endforeach()

# An export is one flat folder, so the runtime's files include each other by their bare names.
file(GLOB_RECURSE runtime_folders CONFIGURE_DEPENDS runtime/*.h)
list(TRANSFORM runtime_folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES runtime_folders)
target_include_directories(runtime PUBLIC ${runtime_folders})

# A module may include only the modules that it links, directly or through them. tools/check_includes.py checks that.
motesmith_module(base motesmith_assets fmt::fmt tomlplusplus::tomlplusplus PkgConfig::xxhash Threads::Threads)
motesmith_module(data base runtime Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::archive PkgConfig::exif
                 PkgConfig::samplerate PkgConfig::sndfile PkgConfig::stb PkgConfig::utf8proc)
motesmith_module(search base Eigen3::Eigen PkgConfig::lbfgs)
motesmith_module(task data search)
motesmith_module(study data search SQLite::SQLite3 nlohmann_json::nlohmann_json)
motesmith_module(simd base PkgConfig::hwy)
motesmith_module(graph base runtime nlohmann_json::nlohmann_json)
motesmith_module(ops graph simd)
motesmith_module(import ops tflite_schema)
motesmith_module(compile ops mustache)
motesmith_module(train compile data)
motesmith_module(rules compile search taocpp::pegtl ${BUDDY_LIBRARY})
motesmith_module(target data PkgConfig::elf)
motesmith_module(models train rules)
motesmith_module(energy train)
motesmith_module(display base nlohmann_json::nlohmann_json)
motesmith_module(deploy compile study task target import energy)
motesmith_module(trials study task simd)
motesmith_module(problem deploy trials models display)
motesmith_module(windowed problem)
motesmith_module(events windowed)
motesmith_module(odometry windowed)
motesmith_module(tracking problem)
motesmith_module(cluster problem)
motesmith_module(report problem)
motesmith_module(api events odometry tracking cluster report)

# Only these modules' source files use the libraries, so the others are built without their flags.
target_link_libraries(base PRIVATE Eigen3::Eigen)
target_link_libraries(data PRIVATE PkgConfig::matio PkgConfig::zip)
target_link_libraries(target PRIVATE Boost::headers)
target_link_libraries(tracking PRIVATE Boost::headers)
target_link_libraries(windowed PRIVATE Boost::headers)
target_link_libraries(train PRIVATE Boost::headers Eigen3::Eigen)

# Tiles need vectors of a fixed size, and few processors have SSE4 without AVX2.
foreach(target simd runtime compile)
  target_compile_definitions(${target} PRIVATE
                             "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endforeach()

# Highway includes each of its files once for every instruction set, and the runtime's set their own pragmas.
set_target_properties(simd runtime PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(src/compile/lanes/lane_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -ffp-contract=off)

foreach(module cluster api)
  target_compile_definitions(${module} PRIVATE MOTESMITH_VERSION="${PROJECT_VERSION}")
endforeach()

add_subdirectory(emulator)

file(GLOB app_sources CONFIGURE_DEPENDS app/*.cpp)
add_executable(motesmith ${app_sources})
target_link_libraries(motesmith api CLI11::CLI11)
add_dependencies(motesmith motesmith-emulator)

include(cmake/packaging.cmake)
if(MOTESMITH_PYTHON)
  add_subdirectory(python)
endif()

if(MOTESMITH_TESTS)
  add_executable(train_speed bench/train_speed.cpp)
  target_link_libraries(train_speed models)
  add_executable(oracle_probe tests/oracles/probe.cpp)
  target_link_libraries(oracle_probe windowed)
  add_executable(logic_probe tests/oracles/logic_probe.cpp)
  target_link_libraries(logic_probe study)
  add_executable(front_end_probe tests/oracles/front_end_probe.cpp)
  target_link_libraries(front_end_probe compile)
  add_executable(tflite_probe tests/tflite/probe/probe.cpp)
  target_include_directories(tflite_probe PRIVATE tests)
  target_link_libraries(tflite_probe import compile target)
  add_dependencies(tflite_probe motesmith-emulator)
  target_link_libraries(ops_test train target)
  add_dependencies(ops_test motesmith-emulator)
  target_link_libraries(compile_test target)
  add_dependencies(compile_test motesmith-emulator)
  add_subdirectory(tests/fuzz)
endif()
