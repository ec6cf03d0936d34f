refract_unit_test(refract_project_test
  SOURCES manifest_test.cpp
  DEPS refract_project)
