// LLVM's optimisation pipeline, with the passes of heap_passes.h and
// unbox_pass.h.

#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "toolchain/lower/lower.h"

namespace refract::lower {

void Optimize(llvm::Module& module, llvm::TargetMachine& machine,
              OptLevel level);

}  // namespace refract::lower
