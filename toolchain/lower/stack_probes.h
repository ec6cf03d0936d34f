// Stack probes for the processors where LLVM has none, such as 32-bit Arm.
//
// A function's prologue claims its whole frame before any of its IR runs, so
// the probe cannot be inside it. A function with a large frame gets a front
// instead, which reads a byte of each page that the frame will take and then
// calls it. The first page that the stack lacks ends the program there.

#pragma once

#include "llvm/IR/Module.h"

namespace refract::lower {

/// Runs after optimisation, when frames have their final contents.
void ProbeLargeFrames(llvm::Module& module);

}  // namespace refract::lower
