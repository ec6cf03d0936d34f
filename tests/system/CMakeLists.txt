# Each NAME_test.py drives NAME.psm, for one target of each C library that runs here.

set(targets ${REFRACT_DEFAULT_TARGET} x86_64-linux-gnu x86_64-windows-gnu wasm32-wasi)
foreach(target IN LISTS targets)
  foreach(name children files server streams)
    if(name MATCHES "children|server" AND target STREQUAL "wasm32-wasi")
      continue()
    endif()
    set(test system/${name}/${target})
    add_test(NAME ${test}
             COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py"
                     "${REFRACT_SDK_DIR}" ${target})
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
    if(NOT target IN_LIST REFRACT_TARGETS)
      set_tests_properties(${test} PROPERTIES DISABLED ON)
    elseif(target MATCHES "windows")
      set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED wine)
    endif()
  endforeach()
endforeach()
