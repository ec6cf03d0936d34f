refract_unit_test(refract_mir_test
  SOURCES build_test.cpp compiled.cpp counts_test.cpp cycles_test.cpp
    graph_test.cpp partition_test.cpp storage_test.cpp
  DEPS refract_mir refract_targets)
