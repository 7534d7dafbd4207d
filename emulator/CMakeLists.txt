# Unicorn is GPL-2.0, so this is the only program that links it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp cores/*.cpp)
# It starts once for every candidate, and all of `target` would make it load the libraries of `data` too.
add_executable(motesmith-emulator ${sources} ../src/target/measure_build.cpp ../src/target/emulator_protocol.cpp
                                  ../src/target/image.cpp)
target_link_libraries(motesmith-emulator base PkgConfig::elf PkgConfig::unicorn PkgConfig::capstone)

if(TARGET target_test)
  add_dependencies(target_test motesmith-emulator)
endif()
