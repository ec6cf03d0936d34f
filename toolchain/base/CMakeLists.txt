refract_library(refract_base
  SOURCES diagnostic_printer.cpp excerpt.cpp source.cpp suggest.cpp
  LLVM Support)
