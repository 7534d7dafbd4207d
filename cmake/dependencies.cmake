find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pegtl REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(lbfgs REQUIRED IMPORTED_TARGET liblbfgs)
pkg_check_modules(samplerate REQUIRED IMPORTED_TARGET samplerate)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(unicorn REQUIRED IMPORTED_TARGET unicorn)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_library(BUDDY_LIBRARY bdd REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
add_library(mustache INTERFACE)
target_include_directories(mustache SYSTEM INTERFACE ${MUSTACHE_INCLUDE_DIR})

# The reader of .tflite files is generated. As a system header, it is spared our warnings and clang-tidy's.
find_program(FLATC flatc REQUIRED)
set(schema_folder ${PROJECT_BINARY_DIR}/schema)
add_custom_command(
  OUTPUT ${schema_folder}/schema_generated.h
  COMMAND ${FLATC} --cpp --scoped-enums --no-warnings -o ${schema_folder} ${PROJECT_SOURCE_DIR}/src/import/tflite/schema.fbs
  DEPENDS src/import/tflite/schema.fbs
  VERBATIM)
add_library(tflite_schema INTERFACE ${schema_folder}/schema_generated.h)
target_include_directories(tflite_schema SYSTEM INTERFACE ${schema_folder})

if(MOTESMITH_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()
