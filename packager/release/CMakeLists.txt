refract_library(refract_release
  SOURCES archive.cpp create.cpp files.cpp index.cpp signature.cpp unpack.cpp
  DEPS refract_packager -l:libarchive.a -l:libsodium.a
       # What libarchive's zip writer refers to.
       -l:libnettle.a -l:liblzma.a)
