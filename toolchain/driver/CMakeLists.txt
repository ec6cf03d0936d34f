# The option table is made while configuring, so that clang-tidy needs no build.
execute_process(
  COMMAND "${REFRACT_LLVM_BIN_DIR}/llvm-tblgen" -gen-opt-parser-defs
          --write-if-changed -I "${REFRACT_LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/options.td"
          -o "${CMAKE_CURRENT_BINARY_DIR}/options.inc"
  COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS options.td)

refract_library(refract_driver
  SOURCES adapt_target.cpp archives.cpp build.cpp build_command.cpp c_library.cpp
          command_table.cpp config.cpp crash.cpp env_tool.cpp explain.cpp
          heap_tuning.cpp install_commands.cpp
          libraries.cpp library_command.cpp
          package_commands.cpp package_compiler.cpp package_report.cpp
          project/builder.cpp project/commands.cpp project/init_command.cpp
          project/manifest_command.cpp
          project/workspace.cpp release_commands.cpp request.cpp
          run_command.cpp runner.cpp sdk.cpp session.cpp signals.cpp
          targets_command.cpp test_command.cpp test_suite.cpp timings.cpp
          tools.cpp workers.cpp
  DEPS refract_base refract_binutils refract_cc refract_cdriver
       refract_check refract_installer refract_lex
       refract_link refract_lower refract_mir refract_packager refract_parse
       refract_project refract_release refract_targets
  LLVM binaryformat option targetparser)
target_include_directories(refract_driver SYSTEM PRIVATE
                           "${CMAKE_CURRENT_BINARY_DIR}")
set_property(SOURCE sdk.cpp PROPERTY COMPILE_DEFINITIONS
  REFRACT_VERSION="${PROJECT_VERSION}"
  REFRACT_DEFAULT_TARGET="${REFRACT_DEFAULT_TARGET}")

refract_executable(refract SOURCES main.cpp DEPS refract_driver)
