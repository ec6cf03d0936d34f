refract_library(refract_installer
  SOURCES assemble.cpp curl.cpp download.cpp generation.cpp home.cpp
          operations.cpp source.cpp transaction.cpp trust.cpp
  DEPS refract_base refract_packager refract_release)
set_property(SOURCE operations.cpp PROPERTY COMPILE_DEFINITIONS
  REFRACT_DEFAULT_TARGET="${REFRACT_DEFAULT_TARGET}")

# What `refract release create` needs beside the compiler.
refract_executable(refract-launcher SOURCES launcher.cpp)
refract_executable(refract-bootstrap SOURCES bootstrap.cpp DEPS refract_installer)
set_target_properties(refract-launcher refract-bootstrap PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${REFRACT_SDK_DIR}/libexec")
configure_file(install.sh "${REFRACT_SDK_DIR}/libexec/install.sh.in" COPYONLY)
