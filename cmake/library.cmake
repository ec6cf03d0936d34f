# The three kinds of host code. Each function takes the target's name, then:
#
#   SOURCES  files, relative to the calling folder
#   DEPS     other CMake targets
#   LLVM     components (see llvm.cmake); Support is always linked

find_package(GTest REQUIRED)
include(GoogleTest)

function(_refract_add_sources name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPS;LLVM")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${name}: unexpected ${arg_UNPARSED_ARGUMENTS}")
  endif()
  refract_llvm_libraries(llvm ${arg_LLVM})
  target_sources(${name} PRIVATE ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_DEPS} ${llvm})
endfunction()

# A folder's static library, named refract_<folder>.
function(refract_library name)
  add_library(${name} STATIC)
  _refract_add_sources(${name} ${ARGN})
endfunction()

# A program in the SDK's bin/. It is statically linked, except under the
# sanitizers, whose runtimes cannot be.
function(refract_executable name)
  add_executable(${name})
  _refract_add_sources(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${REFRACT_SDK_DIR}/bin")
  if(NOT REFRACT_SANITIZE)
    target_link_options(${name} PRIVATE -static $<$<CONFIG:Release>:-s>)
  endif()
endfunction()

# A GoogleTest program, whose cases CTest names <folder under tests/>/<case>.
# They run in the root of the checkout. PROPERTIES, last, sets theirs in CTest.
function(refract_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" PROPERTIES)
  add_executable(${name})
  _refract_add_sources(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/tests"
       "${CMAKE_CURRENT_SOURCE_DIR}")
  gtest_discover_tests(${name} TEST_PREFIX "${folder}/" DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60
                       WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                       PROPERTIES ${arg_PROPERTIES})
endfunction()
