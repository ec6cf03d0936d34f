refract_library(refract_link
  SOURCES explain.cpp exports.cpp inputs.cpp link.cpp lld.cpp static_library.cpp
          user_arguments.cpp user_sysroot.cpp
  DEPS refract_base refract_targets
  LLVM lldCOFF lldELF lldMachO lldMinGW lldWasm)

# An object, unlike a member of an archive, is sure to win over LLVM's archives.
add_library(refract_link_left_out OBJECT left_out.cpp)
target_link_libraries(refract_link INTERFACE
                      $<TARGET_OBJECTS:refract_link_left_out>)
