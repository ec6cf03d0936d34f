refract_unit_test(refract_base_test
  SOURCES base_test.cpp
  DEPS refract_base)
