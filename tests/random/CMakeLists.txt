# support/matrix.py declares the batches of seeds, whose number depends on
# REFRACT_FULL_MATRIX.

add_test(NAME random/faults
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/compare_test.py"
                 "${REFRACT_SDK_DIR}")
