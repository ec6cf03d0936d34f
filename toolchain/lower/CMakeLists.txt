refract_library(refract_lower
  SOURCES access.cpp aggregates.cpp alias_tags.cpp allocation_trace.cpp
          assembly.cpp builder.cpp builtins.cpp c_library.cpp calls.cpp
          convention.cpp counting.cpp cycles.cpp debug_info.cpp debug_types.cpp
          failures.cpp function.cpp heap_passes.cpp index_checks.cpp lanes.cpp
          layout.cpp
          library_bitcode.cpp long_functions.cpp loop_reach.cpp lower.cpp machine.cpp numbers.cpp
          objects.cpp optimize.cpp reorder_sums.cpp runtime_functions.cpp
          soft_float.cpp split_results.cpp stack_probes.cpp static_data.cpp
          unbox_pass.cpp unit.cpp
  DEPS refract_base refract_mir refract_targets
  LLVM aarch64asmparser aarch64codegen armasmparser armcodegen bitreader
       bitwriter linker passes riscvasmparser riscvcodegen
       webassemblyasmparser webassemblycodegen x86asmparser x86codegen)
