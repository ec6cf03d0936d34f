// Checks the rules of mir.h that the passes and the lowering rely on.

#pragma once

#include "llvm/Support/Error.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Fails with the first broken rule, which is always a fault of the compiler.
llvm::Error Verify(const Function& function);

}  // namespace refract::mir
