// Keeps structs in registers across joins of control.
//
// LLVM deletes a block that is made, read and freed along one path, but not one
// that reaches a phi, as in `total = add(total, item)` inside a loop. This pass
// finds each web of blocks and phis in which
//
//   - no block holds a reference, or has its address stored, passed or returned
//   - fields are written only in the basic block that allocates.
//
// Such blocks are plain values, so a load through a phi becomes a phi of the
// loaded field, and nothing is counted. Each block becomes a stack slot, which
// SROA then removes.

#pragma once

#include "llvm/IR/PassManager.h"

namespace refract::lower {

struct UnboxStructs : llvm::PassInfoMixin<UnboxStructs> {
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace refract::lower
