# These install small, made-up releases. tests/commands has those of the real SDK.

foreach(name faults launcher refusals versions)
  add_test(NAME install/${name}
           COMMAND "${Python3_EXECUTABLE}"
                   "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(install/${name} PROPERTIES ENVIRONMENT
    "SDK=${REFRACT_SDK_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
endforeach()
