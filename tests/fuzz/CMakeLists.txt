# libFuzzer programs. CTest runs each for a fixed number of inputs from a fixed
# seed; tests/README.md says how to run one for longer.

set(sanitizers address,undefined)

# The code under test is compiled again, with coverage.
function(refract_fuzzer name runs)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE sources)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp ${sources})
  target_compile_options(${name}_fuzzer PRIVATE
    -O1 -fsanitize=fuzzer,${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer,${sanitizers})
  target_link_libraries(${name}_fuzzer PRIVATE refract_base)

  file(GLOB seeds CONFIGURE_DEPENDS ${name}_seeds/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz/${name}
           COMMAND ${name}_fuzzer -seed=1 -runs=${runs} -seed_inputs=${seeds})
endfunction()

refract_fuzzer(manifest 20000
  packager/names.cpp packager/semver.cpp toolchain/project/block_reader.cpp
  toolchain/project/constants.cpp toolchain/project/lexer.cpp
  toolchain/project/lock_file.cpp toolchain/project/manifest.cpp
  toolchain/project/syntax.cpp)
refract_fuzzer(package 20000
  packager/format.cpp packager/json.cpp packager/names.cpp packager/reader.cpp
  packager/semver.cpp)

file(GLOB seeds CONFIGURE_DEPENDS http_seeds/*)
list(JOIN seeds "," seeds)
add_test(NAME fuzz/http
         COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/fuzz_prismio.py"
                 "${REFRACT_SDK_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/http_fuzzer.psm"
                 -seed=1 -runs=100000 -max_len=17000 -seed_inputs=${seeds})
