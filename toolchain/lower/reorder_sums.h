// `--fast-float`: lets the terms of a float sum be added in any order, so that
// its loop can be vectorised.
//
// A sum is a variable that a loop only adds to or subtracts from. Nothing else
// is reordered, so code that depends on rounding, such as a compensated sum,
// keeps working.

#pragma once

#include "llvm/IR/PassManager.h"

namespace refract::lower {

struct ReorderSums : llvm::PassInfoMixin<ReorderSums> {
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace refract::lower
