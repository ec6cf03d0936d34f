# Each NAME.test is a session at the command line; run.sh says how one is read.

list(JOIN REFRACT_TARGETS "," targets)
file(GLOB scripts CONFIGURE_DEPENDS *.test)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME commands/${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${REFRACT_SDK_DIR}"
                   ${REFRACT_DEFAULT_TARGET} "${targets}" "${script}")
  set_tests_properties(commands/${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(commands/run_foreign PROPERTIES FIXTURES_REQUIRED wine)
