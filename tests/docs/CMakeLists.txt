file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
add_test(NAME docs/examples
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py"
                 "${REFRACT_SDK_DIR}" "${PROJECT_SOURCE_DIR}/README.md" ${pages})

# The pages that are checked in must be those that the generator makes.
add_test(NAME docs/reference
         COMMAND "${Python3_EXECUTABLE}" -B
                 "${PROJECT_SOURCE_DIR}/tools/reference/generate.py"
                 "${REFRACT_SDK_DIR}" --check)

add_test(NAME docs/generator
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/generator_test.py"
                 "${REFRACT_SDK_DIR}")
