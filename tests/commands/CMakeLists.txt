# Each NAME.test is a session at the command line; run.sh says how one is read.

add_executable(rewrite_package rewrite_package.cpp)
target_link_libraries(rewrite_package PRIVATE refract_packager)

list(JOIN REFRACT_TARGETS "," targets)
file(GLOB scripts CONFIGURE_DEPENDS *.test)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME commands/${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${REFRACT_SDK_DIR}"
                   ${REFRACT_DEFAULT_TARGET} "${targets}" "${script}")
  set_tests_properties(commands/${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(name MATCHES "^(cc|library|tool)_")
    set_tests_properties(commands/${name} PROPERTIES FIXTURES_REQUIRED wine)
  endif()
endforeach()
set_tests_properties(
  commands/package_targets commands/project_test commands/release_end_to_end
  commands/run_foreign commands/test_functions PROPERTIES FIXTURES_REQUIRED wine)
set_tests_properties(commands/package_dependencies PROPERTIES
  ENVIRONMENT "REWRITE_PACKAGE=$<TARGET_FILE:rewrite_package>")
set_tests_properties(commands/cmake_install PROPERTIES
  ENVIRONMENT "BUILD_FOLDER=${PROJECT_BINARY_DIR}")
