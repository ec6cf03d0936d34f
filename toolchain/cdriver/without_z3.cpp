// Clang's analyzer can check its reports with Z3, which Debian has only as a
// shared library. This object is linked ahead of LLVM's archives.

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SMTAPI.h"

llvm::SMTSolverRef llvm::CreateZ3Solver() {
  llvm::report_fatal_error("the analyzer's use of Z3 is not offered",
                           /*gen_crash_diag=*/false);
}

// The analyzer names this too, and LLVM keeps it in the same object.
void llvm::SMTSolver::dump() const { print(errs()); }
