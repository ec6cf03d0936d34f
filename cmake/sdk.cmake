# Chooses the targets that go into the SDK, and compiles C for them.
#
#   REFRACT_ALL_TARGETS     every target that has a descriptor
#   REFRACT_DEFAULT_TARGET  this machine's
#   REFRACT_TARGETS         those being built into REFRACT_SDK_DIR

include("${CMAKE_CURRENT_LIST_DIR}/descriptor.cmake")

set(REFRACT_DEFAULT_TARGET "${CMAKE_SYSTEM_PROCESSOR}-linux-musl")
set(REFRACT_ONLY_TARGETS "" CACHE STRING
    "The targets to build into the SDK; empty for all")

file(GLOB REFRACT_ALL_TARGETS CONFIGURE_DEPENDS
     RELATIVE "${PROJECT_SOURCE_DIR}/targets" targets/*.toml)
list(TRANSFORM REFRACT_ALL_TARGETS REPLACE "\\.toml$" "")

# Sets REFRACT_TARGETS, and says what this machine cannot supply.
function(_refract_choose_targets)
  set(wanted ${REFRACT_ONLY_TARGETS})
  if(NOT wanted)
    set(wanted ${REFRACT_ALL_TARGETS})
  endif()
  # The recipes look for it on PATH alone.
  find_program(micromamba micromamba PATHS ENV PATH NO_DEFAULT_PATH NO_CACHE)
  list(REMOVE_DUPLICATES wanted)
  list(SORT wanted)
  foreach(target IN LISTS wanted)
    if(NOT target IN_LIST REFRACT_ALL_TARGETS)
      message(FATAL_ERROR "REFRACT_ONLY_TARGETS names ${target}, which is not "
                          "one of ${REFRACT_ALL_TARGETS}")
    endif()
    refract_target_property(recipe ${target} sysroot_recipe)
    if(NOT micromamba AND recipe MATCHES "^(glibc|macos)")
      list(APPEND left_out ${target})
    else()
      list(APPEND chosen ${target})
    endif()
  endforeach()

  # The scripts in ci/ repeat this file when they end.
  set(notice "")
  if(left_out)
    list(JOIN left_out ", " names)
    string(CONCAT notice "Left out: ${names}. Their system files come from "
           "conda-forge; install micromamba and run this again to add them.\n")
    message(STATUS "${notice}")
  endif()
  file(WRITE "${PROJECT_BINARY_DIR}/left-out.txt" "${notice}")
  set(REFRACT_TARGETS ${chosen} PARENT_SCOPE)
endfunction()
_refract_choose_targets()

# Sets `result` to the Clang options that compile C for a target, against the
# SDK's sysroot and no header of the host. Commands that use them must depend on
# the CMake target refract_sysroot_<target>.
function(refract_target_c_flags result target)
  foreach(key triple cpu cpu_option baseline_option abi sysroot relocation_model
          stack_probe system)
    refract_target_property(${key} ${target} ${key})
  endforeach()
  set(flags --target=${triple} -nostdlibinc
      -isystem "${REFRACT_SDK_DIR}/sysroots/${sysroot}/include"
      -ffp-contract=off
      "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
      "-ffile-prefix-map=${REFRACT_SDK_DIR}/=")
  if(system STREQUAL "none")
    list(APPEND flags "@${REFRACT_SDK_DIR}/sysroots/${sysroot}/lib/support.flags")
  else()
    list(APPEND flags -ffunction-sections -fdata-sections)
  endif()
  if(baseline_option)
    list(APPEND flags ${baseline_option})
  elseif(cpu_option)
    list(APPEND flags ${cpu_option}${cpu})
  else()
    list(APPEND flags -mcpu=${cpu})
  endif()
  if(abi)
    list(APPEND flags -mabi=${abi})
  endif()
  # Elsewhere the object format leaves no choice.
  if(system STREQUAL "linux")
    if(relocation_model STREQUAL "pic")
      list(APPEND flags -fPIE)
    else()
      list(APPEND flags -fno-pic)
    endif()
    if(stack_probe STREQUAL "inline")
      list(APPEND flags -fstack-clash-protection)
    endif()
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# CMake leaves custom commands out of compile_commands.json, so those that compile
# for a target are listed here for ci/tidy.py: one a line, the source last.
set(REFRACT_TARGET_COMMANDS "${PROJECT_BINARY_DIR}/target_commands.tsv")
file(WRITE "${REFRACT_TARGET_COMMANDS}" "")

# refract_target_archive(<name> TARGET <target> OUTPUT <file name>
#                        SOURCES <C files>... [FLAGS <options>...])
#
# Adds the CMake target <name>, which compiles C for one of REFRACT_TARGETS, as
# C17 at -O2 unless FLAGS says otherwise, into <sdk>/lib/<target>/<file name>.
function(refract_target_archive name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;OUTPUT" "SOURCES;FLAGS")
  refract_target_c_flags(flags ${arg_TARGET})
  refract_target_property(sysroot ${arg_TARGET} sysroot)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.dir")
  file(MAKE_DIRECTORY "${folder}")

  set(compile "${CMAKE_C_COMPILER}" ${flags} -std=c17 -O2 -Wall -Wextra -Werror
      -I "${PROJECT_SOURCE_DIR}" ${arg_FLAGS} -c)
  list(JOIN compile "\t" columns)

  set(objects "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(object "${folder}/${stem}.o")
    # Bitcode records its source's path as given, whatever the prefix maps say.
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
               OUTPUT_VARIABLE relative)
    add_custom_command(
      OUTPUT "${object}"
      COMMAND ${compile} "${relative}" -o "${object}" -MD -MF "${object}.d"
      DEPENDS "${source}" refract_sysroot_${arg_TARGET}
              "${REFRACT_SDK_DIR}/share/licenses/${sysroot}/inputs.txt"
      DEPFILE "${object}.d"
      COMMENT "Compiling ${stem}.c for ${arg_TARGET}"
      VERBATIM)
    list(APPEND objects "${object}")
    file(APPEND "${REFRACT_TARGET_COMMANDS}" "${columns}\t${source}\n")
  endforeach()

  set(archive "${REFRACT_SDK_DIR}/lib/${arg_TARGET}/${arg_OUTPUT}")
  add_custom_command(
    OUTPUT "${archive}"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
    COMMAND "${REFRACT_LLVM_BIN_DIR}/llvm-ar" qcsD "${archive}" ${objects}
    DEPENDS ${objects}
    COMMENT "Archiving lib/${arg_TARGET}/${arg_OUTPUT}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${archive}")
endfunction()
