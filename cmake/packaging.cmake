# The public library, and what `cmake --install`, CPack and a wheel hold.
include(CMakePackageConfigHelpers)

add_library(library SHARED $<TARGET_OBJECTS:api>)
add_library(motesmith::motesmith ALIAS library)
target_link_libraries(library PRIVATE $<TARGET_PROPERTY:api,LINK_LIBRARIES>)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(library INTERFACE cxx_std_17)
target_link_options(library PRIVATE -Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(library PROPERTIES OUTPUT_NAME motesmith EXPORT_NAME motesmith LINKER_LANGUAGE CXX
                                         LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(library motesmith-emulator)

# The programs and the library find each other as bin/ and lib/ of one folder.
install(TARGETS motesmith motesmith-emulator DESTINATION bin)
install(TARGETS library EXPORT motesmith DESTINATION lib)

if(SKBUILD)
  # Unlike RUNPATH, RPATH also serves the libraries that our libraries need.
  foreach(target motesmith motesmith-emulator library)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    target_link_options(${target} PRIVATE -Wl,--disable-new-dtags)
  endforeach()
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
  return()
endif()

# Options gain fields between releases, so a program that links the library is rebuilt for each.
set_target_properties(library PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
install(DIRECTORY include/motesmith DESTINATION include)
install(EXPORT motesmith FILE motesmith-config.cmake NAMESPACE motesmith:: DESTINATION lib/cmake/motesmith)
write_basic_package_version_file(motesmith-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/motesmith-config-version.cmake DESTINATION lib/cmake/motesmith)
install(FILES LICENSE DESTINATION share/doc/motesmith RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/motesmith)
install(DIRECTORY examples/exercises examples/cpp DESTINATION share/doc/motesmith/examples)

foreach(completion bash:bash-completion/completions/motesmith zsh:zsh/vendor-completions/_motesmith
                   fish:fish/vendor_completions.d/motesmith.fish)
  string(REPLACE ":" ";" parts ${completion})
  list(POP_FRONT parts shell file)
  cmake_path(GET file PARENT_PATH folder)
  install(CODE "file(MAKE_DIRECTORY \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/${folder}\")
                execute_process(COMMAND \"$<TARGET_FILE:motesmith>\" completion ${shell} COMMAND_ERROR_IS_FATAL ANY
                                OUTPUT_FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/${file}\")")
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Motesmith authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "From sensor recordings to C that fits a microcontroller")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Motesmith searches over features, models and rules together, and returns\ndependency-free C with its accuracy, RAM, flash, latency and energy.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc-arm-none-eabi, libnewlib-arm-none-eabi")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf, qemu-system-arm, openocd")
include(CPack)
