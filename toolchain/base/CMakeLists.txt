refract_library(refract_base
  SOURCES diagnostic_printer.cpp excerpt.cpp file_lock.cpp input_log.cpp
          paths.cpp scratch_folder.cpp source.cpp suggest.cpp wire.cpp
  LLVM Support)
