refract_unit_test(refract_lower_test
  SOURCES compile_test.cpp convention_test.cpp layout_test.cpp passes_test.cpp
  DEPS refract_lower
  LLVM asmparser)
