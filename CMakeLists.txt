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

set(folders
    toolchain/base targets toolchain/lex toolchain/parse toolchain/check
    toolchain/mir toolchain/lower toolchain/link packager toolchain/driver
    sysroots runtime std tests tests/cross)
list(TRANSFORM folders APPEND /CMakeLists.txt)
foreach(pattern IN LISTS folders ITEMS tests/unit/*/CMakeLists.txt)
  file(GLOB found CONFIGURE_DEPENDS "${pattern}")
  foreach(file IN LISTS found)
    cmake_path(GET file PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endforeach()
