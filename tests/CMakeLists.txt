# README.md says what each folder tests. The top CMakeLists.txt adds unit/ and
# cross/.

# Building an SDK takes no Python, so its absence shows only when testing.
set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH
    "Python 3.11 or later, which runs the test programs")

add_subdirectory(bare)
add_subdirectory(boundary)
add_subdirectory(commands)
add_subdirectory(docs)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(oracles)
add_subdirectory(projects)
add_subdirectory(system)
add_subdirectory(random)
add_subdirectory(sanitizers)

list(JOIN REFRACT_TARGETS "," built_targets)
configure_file(support/programs.cmake.in programs.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
             "${CMAKE_CURRENT_BINARY_DIR}/programs.cmake")

# `refract` compiles the programs' C. These commands are for the linter alone.
file(GLOB c_sources CONFIGURE_DEPENDS
     cross/programs/stamp.c fixtures/*/native/*.c language/*/*.c memory/*/*.c)
refract_target_c_flags(flags ${REFRACT_DEFAULT_TARGET})
list(JOIN flags "\t" columns)
foreach(source IN LISTS c_sources)
  file(APPEND "${REFRACT_TARGET_COMMANDS}"
       "${CMAKE_C_COMPILER}\t${columns}\t-c\t${source}\n")
endforeach()

add_test(NAME support/harness
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/support/harness_test.py")

# It stops once it has seen every function, so the likeliest callers come first.
add_test(NAME std/uncalled
         COMMAND "${Python3_EXECUTABLE}" support/uncalled.py
                 --sdk "${REFRACT_SDK_DIR}" std oracles/simd.psm ../examples/kernel/pc.psm
                 tasks
                 conformance language
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

foreach(step start stop)
  add_test(NAME wine/${step}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/wine.sh" ${step})
  set_tests_properties(wine/${step} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(wine/start PROPERTIES FIXTURES_SETUP wine)
set_tests_properties(wine/stop PROPERTIES FIXTURES_CLEANUP wine)
