refract_unit_test(refract_link_test
  SOURCES link_test.cpp placeholders_test.cpp
  DEPS refract_link)
list(JOIN REFRACT_TARGETS "," targets)
target_compile_definitions(refract_link_test PRIVATE
  REFRACT_CLANG="${CMAKE_C_COMPILER}"
  REFRACT_SDK_DIR="${REFRACT_SDK_DIR}"
  REFRACT_TARGETS="${targets}")
