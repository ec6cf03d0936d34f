refract_unit_test(refract_parse_test
  SOURCES grammar_test.cpp robustness_test.cpp
  DEPS refract_parse)
