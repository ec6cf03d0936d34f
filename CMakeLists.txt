cmake_minimum_required(VERSION 3.25)
project(Refract VERSION 0.1.0 LANGUAGES C CXX)

set(REFRACT_SDK_DIR "${PROJECT_BINARY_DIR}/sdk"
    CACHE PATH "Where the build assembles the SDK")

include(cmake/host.cmake)
include(cmake/llvm.cmake)
include(cmake/library.cmake)
include(cmake/sdk.cmake)
include(cmake/licenses.cmake)

# `cmake --install` copies the SDK, which wants a folder to itself.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/refract)
endif()
install(DIRECTORY "${REFRACT_SDK_DIR}/" DESTINATION . USE_SOURCE_PERMISSIONS
        MESSAGE_NEVER)

enable_testing()

# Each folder may use those before it.
foreach(folder
    toolchain/base targets packager installer toolchain/lex toolchain/parse
    toolchain/check toolchain/mir toolchain/lower toolchain/link
    toolchain/cc toolchain/cdriver toolchain/binutils
    toolchain/project toolchain/driver sysroots runtime std tests)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(tests/cross)
foreach(folder base lex link lower mir packager parse project runtime targets)
  add_subdirectory(tests/unit/${folder})
endforeach()
