set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Parsing library headers is most of the time of a build and of clang-tidy, so a module's files are compiled
# together. Names in anonymous namespaces must therefore differ within a module.
option(CMAKE_UNITY_BUILD "Compile each module's files together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, another clone, such as pip's, finds this one's objects.
  set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
endif()

# The modules also go into the shared library and the Python package.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_compile_options(-Wall -Wextra -Wshadow -Werror)
# Designated initialisers leave fields to their defaults on purpose, and g++ 12 reports overlaps in
# std::string concatenation that cannot happen (GCC bug 105329).
add_compile_options(-Wno-missing-field-initializers $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

if(MOTESMITH_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  # Instrumentation makes g++ see uninitialised values inside the standard library.
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(-fsanitize=address,undefined)
endif()

# Unoptimised, because building takes longer than the short run that CI makes.
if(MOTESMITH_FUZZ)
  set(CMAKE_C_FLAGS_RELEASE "-O0 -g1")
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -D_GLIBCXX_ASSERTIONS -DHWY_COMPILE_ONLY_STATIC")
  # Tracing each comparison of unoptimised code would take most of a run's time.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=vptr,function
                      -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
endif()
