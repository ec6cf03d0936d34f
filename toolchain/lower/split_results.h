// Takes apart the results of inlined functions.
//
// A String or an optional is returned as an aggregate, so a function with
// several returns leaves a phi of aggregates behind when it is inlined. LLVM
// cannot see through one, and would test the flag of `items.pop()` again after
// the branch that set it. This pass makes a phi of each part instead.

#pragma once

#include "llvm/IR/PassManager.h"

namespace refract::lower {

struct SplitResults : llvm::PassInfoMixin<SplitResults> {
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace refract::lower
