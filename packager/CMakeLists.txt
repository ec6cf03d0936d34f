refract_library(refract_packager
  SOURCES format.cpp json.cpp names.cpp reader.cpp semver.cpp store.cpp
          writer.cpp
  DEPS refract_base)

add_subdirectory(release)
