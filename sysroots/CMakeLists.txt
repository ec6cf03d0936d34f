# refract_sysroot_<target> puts one sysroot into the SDK; refract_sysroots, all.

file(GLOB scripts CONFIGURE_DEPENDS build inputs.lock *.sh)
add_custom_target(refract_sysroots ALL)

foreach(target IN LISTS REFRACT_ALL_TARGETS)
  foreach(key sysroot sysroot_recipe triple)
    refract_target_property(${key} ${target} ${key})
  endforeach()
  set(notices "${REFRACT_SDK_DIR}/share/licenses/${sysroot}")

  if(NOT target IN_LIST REFRACT_TARGETS)
    # Files from an earlier choice would make the target look installed.
    file(REMOVE_RECURSE "${REFRACT_SDK_DIR}/sysroots/${sysroot}" "${notices}"
         "${REFRACT_SDK_DIR}/lib/${target}")
    continue()
  endif()

  list(GET sysroot_recipe 0 recipe)
  file(GLOB recipe_files CONFIGURE_DEPENDS recipes/${recipe}*)
  add_custom_command(
    OUTPUT "${notices}/inputs.txt"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build" "${REFRACT_SDK_DIR}" ${sysroot}
            ${triple} ${sysroot_recipe}
    DEPENDS ${scripts} ${recipe_files}
    COMMENT "Assembling the sysroot ${sysroot}"
    USES_TERMINAL VERBATIM)
  add_custom_target(refract_sysroot_${target} DEPENDS "${notices}/inputs.txt")
  add_dependencies(refract_sysroots refract_sysroot_${target})
endforeach()
