cmake_minimum_required(VERSION 3.25)
project(Refract VERSION 0.1.0 LANGUAGES C CXX)

set(REFRACT_SDK_DIR "${PROJECT_BINARY_DIR}/sdk"
    CACHE PATH "Where the build assembles the SDK")

include(cmake/host.cmake)
include(cmake/llvm.cmake)
include(cmake/library.cmake)
include(cmake/sdk.cmake)
include(cmake/licenses.cmake)

enable_testing()

# Each folder may use those before it.
foreach(folder
    toolchain/base targets packager toolchain/lex toolchain/parse
    toolchain/check toolchain/mir toolchain/lower toolchain/link
    toolchain/cc toolchain/driver sysroots runtime std tests)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(tests/cross)
foreach(folder base lex link lower mir packager parse runtime targets)
  add_subdirectory(tests/unit/${folder})
endforeach()
