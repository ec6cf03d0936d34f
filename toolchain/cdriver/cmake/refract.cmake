# What the toolchain files of all targets share.

get_filename_component(_refract_sdk "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_refract_tool "${_refract_sdk}/bin/${REFRACT_TARGET}")
set(_refract_sysroot "${_refract_sdk}/sysroots/${_refract_sysroot}")

foreach(_refract_language C ASM OBJC)
  set(CMAKE_${_refract_language}_COMPILER "${_refract_tool}-cc")
endforeach()
set(CMAKE_CXX_COMPILER "${_refract_tool}-c++")
set(CMAKE_OBJCXX_COMPILER "${_refract_tool}-c++")
# try_run would take a runner's failure for the program's answer.
execute_process(COMMAND "${_refract_tool}-run" --check
                RESULT_VARIABLE _refract_status)
if(_refract_status EQUAL 0)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${_refract_tool}-run" CACHE STRING "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.18)
    include("${CMAKE_CURRENT_LIST_DIR}/add_test.cmake")
  endif()
endif()
# The SDK has no clang-scan-deps.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF CACHE BOOL "")

# CMake would search this machine for any of these that is not in its cache.
set(CMAKE_LINKER "${_refract_tool}-ld" CACHE FILEPATH "")
foreach(_refract_name ar dlltool install_name_tool nm objcopy ranlib strip)
  string(TOUPPER ${_refract_name} _refract_key)
  if(EXISTS "${_refract_tool}-${_refract_name}")
    set(CMAKE_${_refract_key} "${_refract_tool}-${_refract_name}"
        CACHE FILEPATH "")
  endif()
endforeach()
foreach(_refract_language C CXX ASM OBJC OBJCXX)
  set(CMAKE_${_refract_language}_COMPILER_AR "${CMAKE_AR}" CACHE FILEPATH "")
  set(CMAKE_${_refract_language}_COMPILER_RANLIB "${CMAKE_RANLIB}"
      CACHE FILEPATH "")
endforeach()

if(_refract_system STREQUAL "windows")
  set(CMAKE_SYSTEM_VERSION 10.0)
  set(CMAKE_RC_COMPILER "${_refract_tool}-windres")
elseif(_refract_system STREQUAL "macos")
  # The kernel of macOS 11.
  set(CMAKE_SYSTEM_VERSION 20.0.0)
  if(NOT DEFINED CMAKE_USER_MAKE_RULES_OVERRIDE)
    set(CMAKE_USER_MAKE_RULES_OVERRIDE
        "${CMAKE_CURRENT_LIST_DIR}/macos_rules.cmake")
  endif()
  list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_OSX_SYSROOT} $ENV{SDKROOT})
elseif(_refract_system STREQUAL "wasi")
  set(WASI 1)
elseif(_refract_system STREQUAL "none")
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
endif()

# Libraries are searched for in the prefixes that the user names, and the sysroot.
list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH} "${_refract_sysroot}")
list(REMOVE_DUPLICATES CMAKE_FIND_ROOT_PATH)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(_refract_kind INCLUDE LIBRARY PACKAGE)
  if(NOT DEFINED CMAKE_FIND_ROOT_PATH_MODE_${_refract_kind})
    set(CMAKE_FIND_ROOT_PATH_MODE_${_refract_kind} ONLY)
  endif()
endforeach()
# Whoever has set the first has set pkg-config up for the target.
if(NOT DEFINED ENV{PKG_CONFIG_LIBDIR})
  set(ENV{PKG_CONFIG_LIBDIR} "${_refract_sysroot}/lib/pkgconfig")
  unset(ENV{PKG_CONFIG_PATH})
endif()
