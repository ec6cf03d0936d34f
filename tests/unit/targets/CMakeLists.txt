refract_unit_test(refract_targets_test
  SOURCES target_set_test.cpp
  DEPS refract_targets)
