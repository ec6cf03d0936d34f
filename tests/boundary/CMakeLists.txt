add_test(NAME boundary/check
         COMMAND "${Python3_EXECUTABLE}" -B
                 "${PROJECT_SOURCE_DIR}/tools/boundary/check.py" "${REFRACT_SDK_DIR}")
add_test(NAME boundary/planted
         COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/planted_test.py"
                 "${REFRACT_SDK_DIR}")
