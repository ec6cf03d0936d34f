refract_library(refract_mir
  SOURCES borrows.cpp build.cpp build_arithmetic.cpp build_control.cpp
          build_expr.cpp build_loop.cpp build_place.cpp build_variable.cpp
          call_graph.cpp cycles.cpp dump.cpp effects.cpp emitter.cpp escapes.cpp
          flow_check.cpp graph.cpp hazards.cpp inline_accessors.cpp
          live_range.cpp module_builder.cpp partition.cpp place_counts.cpp
          place_objects.cpp sites.cpp summaries.cpp type_table.cpp verify.cpp
  DEPS refract_base refract_check)
