# The quickest of the real projects; ci/projects tries them all.

foreach(recipe googletest zlib-cmake zlib-configure)
  foreach(target aarch64-linux-musl aarch64-macos x86_64-linux-gnu.2.17
                 x86_64-windows-gnu)
    add_test(NAME projects/${recipe}/${target}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try" "${REFRACT_SDK_DIR}"
                     ${recipe} ${target})
    set_tests_properties(projects/${recipe}/${target} PROPERTIES
                         FIXTURES_REQUIRED wine SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
