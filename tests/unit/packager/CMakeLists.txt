refract_unit_test(refract_packager_test
  SOURCES package_test.cpp semver_test.cpp
  DEPS refract_packager)
