refract_library(refract_lower
  SOURCES access.cpp aggregates.cpp alias_tags.cpp assembly.cpp builder.cpp
          builtins.cpp c_library.cpp
          calls.cpp convention.cpp counting.cpp debug_info.cpp
          debug_types.cpp failures.cpp function.cpp heap_passes.cpp layout.cpp
          library_bitcode.cpp lower.cpp machine.cpp numbers.cpp optimize.cpp
          runtime_functions.cpp soft_float.cpp stack_probes.cpp static_data.cpp
          unbox_pass.cpp unit.cpp
  DEPS refract_base refract_targets
  LLVM aarch64asmparser aarch64codegen armasmparser armcodegen bitreader
       bitwriter linker passes riscvasmparser riscvcodegen
       webassemblyasmparser webassemblycodegen x86asmparser x86codegen)
