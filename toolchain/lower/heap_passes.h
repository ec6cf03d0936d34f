// LLVM passes that know the allocator of runtime/heap_lists.c.
//
// While a module is optimised, allocating and freeing stay calls, since LLVM
// can delete a pair of those. Only at the end do they become the few
// instructions that pop and push a free list.

#pragma once

#include "llvm/IR/PassManager.h"

namespace refract::lower {

/// Turns the destruction of a block of unknown type into a plain free, once its
/// shape has become a constant that says it holds no reference.
struct FoldShapes : llvm::PassInfoMixin<FoldShapes> {
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Replaces each call that allocates or frees a small block of known size. The
/// module must then be linked with the free lists, not with the ledger.
void InlineFreeLists(llvm::Module& module);

}  // namespace refract::lower
