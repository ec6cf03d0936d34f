# LLVM has its resource compiler in no library, so it is built here from the
# source that sysroots/inputs.lock pins.
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "REFRACT_CACHE=${REFRACT_CACHE_DIR}"
          "${PROJECT_SOURCE_DIR}/sysroots/input" llvm llvm/tools/llvm-rc
          llvm/LICENSE.TXT
  OUTPUT_VARIABLE llvm_source OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             "${PROJECT_SOURCE_DIR}/sysroots/inputs.lock")

# Two of its tables would be filled whenever `refract` starts. As thread-local
# variables they are filled on first use.
set(copy "${CMAKE_CURRENT_BINARY_DIR}/llvm-rc")
file(GLOB originals "${llvm_source}/llvm/tools/llvm-rc/Resource*")
set(rc_sources)
foreach(original IN LISTS originals)
  cmake_path(GET original FILENAME name)
  file(READ "${original}" text)
  if(name MATCHES "^ResourceScriptStmt")
    string(REPLACE "const StringMap<" "thread_local const StringMap<" text
           "${text}")
  endif()
  file(CONFIGURE OUTPUT "${copy}/${name}" CONTENT "@text@" @ONLY)
  list(APPEND rc_sources "${copy}/${name}")
endforeach()

refract_library(refract_llvm_rc SOURCES ${rc_sources} LLVM object)
target_compile_options(refract_llvm_rc PRIVATE -w)
target_include_directories(refract_llvm_rc SYSTEM INTERFACE
                           "${CMAKE_CURRENT_BINARY_DIR}")

set(notice "${REFRACT_SDK_DIR}/share/licenses/refract/llvm-rc")
configure_file("${llvm_source}/llvm/LICENSE.TXT" "${notice}/LICENSE.TXT" COPYONLY)
file(STRINGS "${PROJECT_SOURCE_DIR}/sysroots/inputs.lock" pin REGEX "^llvm ")
file(CONFIGURE OUTPUT "${notice}/inputs.txt" CONTENT "${pin}\n")

refract_library(refract_binutils
  SOURCES ar.cpp ar_script.cpp archive.cpp command_line.cpp dlltool.cpp
          files.cpp install_name_tool.cpp libtool.cpp nm.cpp objcopy.cpp
          resources.cpp rewrite.cpp symbols.cpp windres.cpp
  DEPS refract_base refract_llvm_rc
  LLVM all-targets bitreader demangle dlltooldriver objcopy object)
