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

# A recipe compiles this. The command is for the linter alone.
if("x86_64-windows-gnu" IN_LIST REFRACT_TARGETS)
  refract_target_c_flags(flags x86_64-windows-gnu)
  list(JOIN flags "\t" columns)
  file(APPEND "${REFRACT_TARGET_COMMANDS}" "${CMAKE_C_COMPILER}\t${columns}\t-c\t"
       "${CMAKE_CURRENT_SOURCE_DIR}/recipes/mingw_ssp.c\n")
endif()
