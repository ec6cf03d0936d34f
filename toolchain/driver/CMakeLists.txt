set(REFRACT_DEFAULT_TARGET "${CMAKE_SYSTEM_PROCESSOR}-linux-musl")
set(REFRACT_DEFAULT_TARGET "${REFRACT_DEFAULT_TARGET}" PARENT_SCOPE)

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
          targets_command.cpp timings.cpp workers.cpp
  DEPS refract_base refract_cc refract_check refract_lex refract_link
       refract_lower refract_mir refract_packager refract_parse refract_targets
  LLVM option targetparser)
target_include_directories(refract_driver SYSTEM PRIVATE
                           "${CMAKE_CURRENT_BINARY_DIR}")
set_property(SOURCE sdk.cpp PROPERTY COMPILE_DEFINITIONS
  REFRACT_VERSION="${PROJECT_VERSION}"
  REFRACT_DEFAULT_TARGET="${REFRACT_DEFAULT_TARGET}")

refract_executable(refract SOURCES main.cpp DEPS refract_driver)
