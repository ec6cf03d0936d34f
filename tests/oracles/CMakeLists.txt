add_test(NAME oracles/library
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/library_test.py"
                 "${REFRACT_SDK_DIR}")
set_tests_properties(oracles/library PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME oracles/convention
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/convention_test.py"
                 "${REFRACT_SDK_DIR}")

# The tables that are checked in must be those that the generator makes.
add_test(NAME oracles/unicode_tables
         COMMAND "${Python3_EXECUTABLE}"
                 "${PROJECT_SOURCE_DIR}/tools/unicode/library_tables.py"
                 --check)
