# Freestanding programs, run as Linux processes.

list(JOIN REFRACT_TARGETS "," targets)
foreach(name hooks programs)
  add_test(NAME bare/${name}
           COMMAND "${Python3_EXECUTABLE}"
                   "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(bare/${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "SDK=${REFRACT_SDK_DIR};TARGETS=${targets}")
endforeach()
