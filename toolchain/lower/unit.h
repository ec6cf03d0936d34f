// What is shared while one MIR module becomes one LLVM module.

#pragma once

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include "toolchain/lower/alias_tags.h"
#include "toolchain/lower/counting.h"
#include "toolchain/lower/layout.h"
#include "toolchain/lower/lower.h"
#include "toolchain/lower/static_data.h"

namespace llvm {
class TargetMachine;
}

namespace refract::lower {

struct Unit {
  /// Adds a function with the attributes that the target and the options ask of
  /// every function.
  llvm::Function* DefineFunction(llvm::FunctionType* type,
                                 llvm::GlobalValue::LinkageTypes linkage,
                                 const llvm::Twine& symbol);

  const SourceManager& sources;
  const targets::Target& target;
  const Options& options;
  const llvm::TargetMachine& machine;
  llvm::Module& module;

  /// A foreign one is here only if a constant holds its address.
  FunctionTable functions{};
  Layouts layouts{module.getContext(), module.getDataLayout()};
  AliasTags tags{module.getContext()};
  StaticData data{module, layouts, functions};
  Counting counting{*this};

  llvm::DenseMap<const mir::Global*, llvm::Constant*> globals{};
  std::vector<llvm::Constant*> method_tables{};
  /// What the cycle collector is told of each type.
  llvm::DenseMap<const mir::Type*, llvm::Constant*> cycle_kinds{};
  /// What a method of a `dyn` takes first.
  const mir::Type address_type{.kind = mir::TypeKind::kPointer};
};

/// Fills the unit's module, which is empty but for its triple and data layout.
llvm::Error LowerPart(Unit& unit, const mir::Module& source,
                      const mir::Part& part);

}  // namespace refract::lower
