# The executable, std.plib, and the target `sdk`, which makes all of the SDK.

# The option table is made while configuring, so that clang-tidy needs no build.
execute_process(
  COMMAND "${REFRACT_LLVM_BIN_DIR}/llvm-tblgen" -gen-opt-parser-defs
          --write-if-changed -I "${REFRACT_LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/options.td"
          -o "${CMAKE_CURRENT_BINARY_DIR}/options.inc"
  COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS options.td)

refract_library(refract_driver
  SOURCES build.cpp build_command.cpp config.cpp crash.cpp library_command.cpp
          request.cpp run_command.cpp sdk.cpp session.cpp signals.cpp
          targets_command.cpp timings.cpp
  DEPS refract_base refract_check refract_lex refract_link refract_lower
       refract_mir refract_packager refract_parse refract_targets
  LLVM option targetparser)
target_include_directories(refract_driver SYSTEM PRIVATE
                           "${CMAKE_CURRENT_BINARY_DIR}")
set_property(SOURCE sdk.cpp PROPERTY COMPILE_DEFINITIONS
  REFRACT_VERSION="${PROJECT_VERSION}"
  REFRACT_DEFAULT_TARGET="${CMAKE_SYSTEM_PROCESSOR}-linux-musl")

refract_executable(refract SOURCES main.cpp DEPS refract_driver)

# Every change to the compiler compiles the library again, once for each target.
set(REFRACT_STD_TARGETS "" CACHE STRING
    "The targets that std.plib gets code for; empty for all that are built")
set(std_targets ${REFRACT_STD_TARGETS})
if(NOT std_targets)
  set(std_targets ${REFRACT_TARGETS})
endif()
list(JOIN std_targets "," std_targets)

# The list is a file too, so that removing a module makes the package again.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/std/*.psm")
file(CONFIGURE OUTPUT modules.txt CONTENT "${modules}")
file(GLOB_RECURSE descriptors "${REFRACT_SDK_DIR}/targets/*.toml")

set(library "${REFRACT_SDK_DIR}/lib/std.plib")
add_custom_command(
  OUTPUT "${library}"
  COMMAND refract internal-library "${PROJECT_SOURCE_DIR}/std"
          --target "${std_targets}" -o "${library}"
  DEPENDS refract ${modules} "${CMAKE_CURRENT_BINARY_DIR}/modules.txt"
          ${descriptors}
  COMMENT "Compiling the standard library into lib/std.plib"
  VERBATIM)
add_custom_target(refract_std DEPENDS "${library}")

add_custom_target(sdk ALL)
add_dependencies(sdk refract refract_std refract_sysroots)
