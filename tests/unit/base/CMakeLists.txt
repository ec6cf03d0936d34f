refract_unit_test(refract_base_test
  SOURCES base_test.cpp input_log_test.cpp scratch_folder_test.cpp
  DEPS refract_base)
