# Finds LLVM 22's static libraries.
#
# The CMake package that Debian ships with LLVM would add the shared libLLVM and
# Z3 to every link, so this asks llvm-config for the archives alone.

find_program(REFRACT_LLVM_CONFIG llvm-config-22 REQUIRED)
foreach(kind bin include lib)
  string(TOUPPER ${kind} upper)
  execute_process(COMMAND "${REFRACT_LLVM_CONFIG}" --${kind}dir
                  OUTPUT_VARIABLE REFRACT_LLVM_${upper}_DIR
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
include_directories(SYSTEM "${REFRACT_LLVM_INCLUDE_DIR}")

add_library(refract_without_polly STATIC
            "${CMAKE_CURRENT_LIST_DIR}/without_polly.cpp")

# Sets `result` to the libraries behind some components and all that they need.
# A component is a name from `llvm-config --components`, or one of LLD's
# or Clang's libraries, such as lldELF or clangDriver.
function(refract_llvm_libraries result)
  set(components ${ARGN})
  set(tools ${ARGN})
  list(FILTER components EXCLUDE REGEX "^(lld|clang)")
  list(FILTER tools INCLUDE REGEX "^(lld|clang)")
  if(tools MATCHES "lld")
    # LLD calls the initialisers of every back end that LLVM was built with.
    list(APPEND components all-targets lto option libdriver windowsdriver
         windowsmanifest dtlto)
    list(APPEND tools lldCommon)
  endif()
  list(TRANSFORM tools REPLACE ".+" "${REFRACT_LLVM_LIB_DIR}/lib\\0.a")

  execute_process(
    COMMAND "${REFRACT_LLVM_CONFIG}" --link-static --libnames support
            ${components}
    OUTPUT_VARIABLE archives COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(archives UNIX_COMMAND "${archives}")
  list(FILTER archives EXCLUDE REGEX "Polly")

  set(others -l:libz.a -l:libzstd.a)
  if("libLLVMExtensions.a" IN_LIST archives)
    list(APPEND others refract_without_polly)
  endif()
  if("libLLVMWindowsManifest.a" IN_LIST archives)
    list(APPEND others -l:libxml2.a -l:libicuuc.a -l:libicudata.a -l:liblzma.a)
  endif()

  list(TRANSFORM archives PREPEND "${REFRACT_LLVM_LIB_DIR}/")
  set(${result} ${tools} ${archives} ${others} PARENT_SCOPE)
endfunction()
