# How code that runs on the build machine is compiled and linked.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
   OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "Refract is built by Clang 22. Run ci/setup, then "
                      "configure with `cmake --preset dev`.")
endif()

option(REFRACT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

# What is slow to make and the same in every checkout lives outside them.
if(DEFINED ENV{REFRACT_CACHE})
  set(REFRACT_CACHE_DIR "$ENV{REFRACT_CACHE}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(REFRACT_CACHE_DIR "$ENV{XDG_CACHE_HOME}/refract")
else()
  set(REFRACT_CACHE_DIR "$ENV{HOME}/.cache/refract")
endif()

# With a base directory ccache hashes relative paths, so checkouts share hits.
find_program(REFRACT_CCACHE ccache)
if(REFRACT_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env "CCACHE_DIR=${REFRACT_CACHE_DIR}/ccache"
      "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1
      CCACHE_DEPEND=1 "${REFRACT_CCACHE}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# ccache would hash this path as it stands, so it must not name the checkout.
file(RELATIVE_PATH ignored_warnings "${PROJECT_BINARY_DIR}"
     "${CMAKE_CURRENT_LIST_DIR}/ignored_warnings.txt")

include_directories("${PROJECT_SOURCE_DIR}")
add_compile_options(
  -Wall -Wextra -Werror "--warning-suppression-mappings=${ignored_warnings}"
  # A designated initialiser leaves the other fields at their defaults.
  -Wno-missing-designated-field-initializers
  -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld LINKER:--gc-sections)

if(REFRACT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
