refract_library(refract_packager
  SOURCES format.cpp reader.cpp writer.cpp)
