// Inline assembly: the program's own, I/O ports and system calls.

#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "toolchain/lower/builder.h"

namespace refract::lower {

/// `result` is null if there is no output.
Value LowerAssembly(Builder& ir, const check::Assembly& assembly,
                    llvm::ArrayRef<Operand> inputs, const mir::Type* result,
                    Span span);

llvm::Value* PortIn(Builder& ir, llvm::Value* port, unsigned bits);
void PortOut(Builder& ir, llvm::Value* port, llvm::Value* value);
llvm::Value* SystemCall(Builder& ir, llvm::ArrayRef<Operand> args);

/// Refuses a clobber that names no register, which LLVM would pass over.
llvm::Error CheckClobbers(const llvm::Module& module,
                          const llvm::TargetMachine& machine);

/// Where the assembly is written for which LLVM reports `cookie`, if anywhere.
Span PlaceOfAssembly(uint64_t cookie);

}  // namespace refract::lower
