# Compiles the standard library into lib/std.plib with the `refract` that was
# just built, and names the two goals that finish an SDK:
#
#   sdk       everything
#   sdk-host  only what it takes to build for this machine
#
# Every change to the compiler compiles the library again for each target, which
# is what `sdk-host` saves. Both goals write the same package. The full step
# always comes after the host's, so the host's never undoes it: it runs again
# only when the other sections are stale too.

# The list is a file too, so that removing a module makes the package again.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS *.psm)
file(CONFIGURE OUTPUT modules.txt CONTENT "${modules}")
file(GLOB_RECURSE descriptors "${REFRACT_SDK_DIR}/targets/*.toml")

set(library "${REFRACT_SDK_DIR}/lib/std.plib")
set(compile refract internal-library "${CMAKE_CURRENT_SOURCE_DIR}"
    -o "${library}" --target)
list(JOIN REFRACT_TARGETS "," all_targets)

add_custom_command(
  OUTPUT host.stamp
  BYPRODUCTS "${library}"
  COMMAND ${compile} ${REFRACT_DEFAULT_TARGET}
  COMMAND "${CMAKE_COMMAND}" -E touch host.stamp
  DEPENDS refract ${modules} "${CMAKE_CURRENT_BINARY_DIR}/modules.txt"
          ${descriptors}
  COMMENT "Compiling the standard library for ${REFRACT_DEFAULT_TARGET}"
  VERBATIM)
add_custom_target(sdk-host DEPENDS host.stamp)
add_dependencies(sdk-host refract-bootstrap refract-launcher)

add_custom_command(
  OUTPUT all.stamp
  COMMAND ${compile} ${all_targets}
  COMMAND "${CMAKE_COMMAND}" -E touch all.stamp
  DEPENDS sdk-host "${CMAKE_CURRENT_BINARY_DIR}/host.stamp"
  COMMENT "Compiling the standard library for every target"
  VERBATIM)
add_custom_target(sdk ALL DEPENDS all.stamp)

foreach(target IN LISTS REFRACT_TARGETS)
  set(goal sdk)
  if(target STREQUAL REFRACT_DEFAULT_TARGET)
    set(goal sdk-host)
  endif()
  add_dependencies(${goal} refract_sysroot_${target})
  if(TARGET refract_runtime_${target})
    add_dependencies(${goal} refract_runtime_${target})
  endif()
endforeach()
