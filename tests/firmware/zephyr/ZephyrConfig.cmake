# A stand-in for Zephyr's package, with the few functions that the exported module and sample call.
enable_language(C)
add_compile_options(-Wall -Wextra -Werror)
add_executable(app)
target_include_directories(app PRIVATE ${CMAKE_CURRENT_LIST_DIR}/include)

function(zephyr_include_directories)
  target_include_directories(app PRIVATE ${ARGN})
endfunction()

macro(zephyr_library_named name)
  set(ZEPHYR_CURRENT_LIBRARY ${name})
  add_library(${name} STATIC)
  target_link_libraries(app PRIVATE ${name})
endmacro()

function(zephyr_library_sources)
  target_sources(${ZEPHYR_CURRENT_LIBRARY} PRIVATE ${ARGN})
endfunction()

file(STRINGS ${CMAKE_CURRENT_SOURCE_DIR}/prj.conf switches REGEX "^CONFIG_.*=y$")
foreach(switch IN LISTS switches)
  string(REPLACE "=y" "" symbol ${switch})
  set(${symbol} y)
endforeach()

foreach(ZEPHYR_CURRENT_MODULE_DIR IN LISTS EXTRA_ZEPHYR_MODULES)
  get_filename_component(folder ${ZEPHYR_CURRENT_MODULE_DIR} NAME)
  add_subdirectory(${ZEPHYR_CURRENT_MODULE_DIR}/zephyr modules/${folder})
endforeach()
