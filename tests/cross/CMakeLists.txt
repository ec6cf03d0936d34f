refract_unit_test(refract_cross_test
  SOURCES coff_test.cpp elf_test.cpp isolation_test.cpp macho_test.cpp
          run_test.cpp support.cpp sysroot_test.cpp wasm_test.cpp
  DEPS refract_targets
  PROPERTIES FIXTURES_REQUIRED wine)

list(JOIN REFRACT_TARGETS "," targets)
set_property(SOURCE support.cpp PROPERTY COMPILE_DEFINITIONS
  REFRACT_CACHE_DIR="${REFRACT_CACHE_DIR}"
  REFRACT_SDK_DIR="${REFRACT_SDK_DIR}"
  REFRACT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  REFRACT_TARGETS="${targets}")

add_test(NAME cross/cache COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cache_test.sh")
