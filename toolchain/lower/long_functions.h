// Keeps functions short, since much of LLVM's work grows faster than the length
// of one, and at -O0 a long one no longer fits the processor's caches.

#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

namespace refract::lower {

/// Turns each very long function into a chain of shorter ones. It cuts only
/// where all that follows can be left to another function, so never in a loop.
/// The module has no debug information.
void CutLongFunctions(llvm::Module& module);

/// LLVM inlines a function that has one caller almost whatever its size, and so
/// would build long functions again. This stops it once either has grown large.
class LimitGrowth : public llvm::PassInfoMixin<LimitGrowth> {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  llvm::PreservedAnalyses run(llvm::Function& function,
                              llvm::FunctionAnalysisManager& analyses);

 private:
  /// How many instructions each caller has been left to take in, by its name.
  llvm::StringMap<unsigned> absorbed_;
};

}  // namespace refract::lower
