refract_library(refract_targets
  SOURCES consistency.cpp descriptor.cpp target_set.cpp
  LLVM targetparser)
# Every build parses the descriptors, and unoptimised toml++ would take longer
# over them than a small program takes to compile.
set_source_files_properties(descriptor.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>
  COMPILE_DEFINITIONS TOML_ENABLE_FORMATTERS=0)

file(GLOB_RECURSE descriptors CONFIGURE_DEPENDS
     RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.toml)
foreach(file IN LISTS descriptors)
  configure_file(${file} "${REFRACT_SDK_DIR}/targets/${file}" COPYONLY)
endforeach()
configure_file(run-wasi.mjs "${REFRACT_SDK_DIR}/share/run-wasi.mjs" COPYONLY)
