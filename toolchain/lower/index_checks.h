// Takes the index checks out of innermost loops.
//
// A loop is written twice. Before it, a guard tests the first and the last
// value of each index that steps evenly. If all are in range, the copy with no
// checks runs, which LLVM can unroll and vectorise. Otherwise the original
// does, so a bad index stops the program on the same pass, and with the same
// message.
//
// A check often stands in the way of moving a load out of the loop, as that of
// `i` does for the row in `grid[i][j]`. So removing checks and moving loads
// take turns, and each round adds to the guard.

#pragma once

#include "llvm/IR/PassManager.h"

namespace refract::lower {

/// Loops must be in LLVM's simplified and closed forms.
struct HoistIndexChecks : llvm::PassInfoMixin<HoistIndexChecks> {
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  llvm::PreservedAnalyses run(llvm::Function& function,
                              llvm::FunctionAnalysisManager& analyses);

  /// Runs on each function that was changed.
  llvm::FunctionPassManager cleanup;
};

}  // namespace refract::lower
