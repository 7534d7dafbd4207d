find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# Our warnings, our linter and the unity build are for our own sources, and not for nanobind's.
get_directory_property(our_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS bindings.cpp)
target_compile_options(_core PRIVATE ${our_options})
target_link_libraries(_core PRIVATE motesmith::motesmith)
set_target_properties(_core PROPERTIES EXPORT_COMPILE_COMMANDS ON INSTALL_RPATH $ORIGIN/lib)

if(SKBUILD)
  install(TARGETS _core DESTINATION .)
  return()
endif()

# The build's python/ folder is the package as a wheel has it, for PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/motesmith)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS motesmith/*.py*)
foreach(path IN LISTS files ITEMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()
