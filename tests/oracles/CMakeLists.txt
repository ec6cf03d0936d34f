# Adds the test oracles/NAME, which runs a script that uses asking.py.
function(add_comparison name script)
  add_test(NAME oracles/${name}
           COMMAND "${Python3_EXECUTABLE}"
                   "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py"
                   "${REFRACT_SDK_DIR}" ${ARGN})
  set_tests_properties(oracles/${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
endfunction()

foreach(name collections json library loops unicode)
  add_comparison(${name} ${name})
endforeach()

foreach(target x86_64-linux-musl aarch64-linux-musl x86_64-windows-gnu
        wasm32-wasi)
  add_comparison(arithmetic/${target} arithmetic --target ${target})
  if(NOT target IN_LIST REFRACT_TARGETS)
    set_tests_properties(oracles/arithmetic/${target} PROPERTIES DISABLED ON)
  endif()
endforeach()
set_tests_properties(oracles/arithmetic/x86_64-windows-gnu
                     PROPERTIES FIXTURES_REQUIRED wine)

# With the vector and SHA instructions of x86-64 and of arm64, and with neither.
foreach(target x86_64-linux-musl aarch64-linux-musl wasm32-wasi)
  foreach(name bytes digests simd)
    add_comparison(${name}/${target} ${name} --target ${target})
    if(NOT target IN_LIST REFRACT_TARGETS)
      set_tests_properties(oracles/${name}/${target} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endforeach()

# These check themselves, and are too slow for the matrix of the other programs.
foreach(name c_numbers worst_searches)
  add_test(NAME oracles/${name}
           COMMAND "${PROJECT_SOURCE_DIR}/tests/run" --verbose
                   --sdk "${REFRACT_SDK_DIR}" --mode O3 --timeout 120
                   "${CMAKE_CURRENT_SOURCE_DIR}/${name}.psm")
endforeach()

add_test(NAME oracles/convention
         COMMAND "${Python3_EXECUTABLE}"
                 "${CMAKE_CURRENT_SOURCE_DIR}/convention_test.py"
                 "${REFRACT_SDK_DIR}")

# The tables that are checked in must be those that the generator makes.
add_test(NAME oracles/unicode_tables
         COMMAND "${Python3_EXECUTABLE}"
                 "${PROJECT_SOURCE_DIR}/tools/unicode/library_tables.py"
                 --check)
