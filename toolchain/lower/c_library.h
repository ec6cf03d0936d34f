// What makes a module a C library: one object that holds its own runtime, and
// defines no symbol for others but its exports.
//
// The runtime is merged as bitcode because only ELF has a way to join objects
// and then hide their symbols. It comes optimised, and is merged after the
// module is, so a library's code is that of a program.

#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "toolchain/lower/lower.h"

namespace refract::lower {

/// Completes `module`, which was lowered from `source` and optimised.
llvm::Error FinishCLibrary(llvm::Module& module, const mir::Module& source,
                           const targets::Target& target,
                           const CLibrary& library);

}  // namespace refract::lower
