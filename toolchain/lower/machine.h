// LLVM's code generator for one target.

#pragma once

#include <memory>
#include <string>

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"
#include "toolchain/lower/lower.h"

namespace refract::lower {

/// Fails if `options` names a processor that the target does not have.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> NewMachine(
    const targets::Target& target, const Options& options);

/// An empty module for `machine`.
std::unique_ptr<llvm::Module> NewModule(llvm::LLVMContext& context,
                                        const llvm::TargetMachine& machine);

/// Returns the bytes of the object file.
llvm::Expected<std::string> EmitObject(llvm::Module& module,
                                       llvm::TargetMachine& machine);

}  // namespace refract::lower
