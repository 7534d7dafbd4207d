# Run as a wheel is installed into its staging folder: adds the shared libraries that a bare Debian lacks, and
# their licences. Elsewhere those cannot be looked up, so the wheel then serves only machines like its own.
cmake_policy(VERSION 3.25)
set(root $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
find_program(DPKG_QUERY dpkg-query)
if(NOT DPKG_QUERY)
  message(WARNING "This is no Debian system, so no libraries are bundled.")
  return()
endif()

file(GET_RUNTIME_DEPENDENCIES
     EXECUTABLES ${root}/bin/motesmith ${root}/bin/motesmith-emulator
     RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

set(sources "The libraries in lib/ are Debian's, unchanged. `apt-get source NAME=VERSION` fetches the source of each:\n\n")
file(MAKE_DIRECTORY ${root}/licenses)
foreach(library IN LISTS libraries)
  file(REAL_PATH ${library} real)
  cmake_path(GET library FILENAME name)
  cmake_path(GET real FILENAME real_name)
  file(COPY_FILE ${real} ${root}/lib/${name})
  execute_process(COMMAND ${DPKG_QUERY} --search */${real_name} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  file(COPY_FILE /usr/share/doc/${package}/copyright ${root}/licenses/${name}.txt)
  execute_process(COMMAND ${DPKG_QUERY} --show [[--showformat=${source:Package}=${source:Version}\n]] ${package}
                  OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND sources "${name}: ${source}")
endforeach()
# Debian's notices point here for the full texts.
file(COPY /usr/share/common-licenses DESTINATION ${root}/licenses)
file(WRITE ${root}/licenses/SOURCES.txt "${sources}")
