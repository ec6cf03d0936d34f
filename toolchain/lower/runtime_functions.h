// The runtime's functions as generated code declares them. Each has its
// contract in the header of runtime/ that declares it.

#pragma once

#include <cstdint>

#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"

namespace refract::lower {

enum class Runtime : uint8_t {
  kAllocate,
  kRefill,
  kFree,
  kDestroyShaped,
  kDestroyLater,
  kNewStringBuffer,
  kResizeVecBuffer,
  kFail,
  kFailText,
  kFailNumber,
  kFailWideNumber,
  kFailRange,
  kExit,
  kFloatOperate,
  kFloatCompare,
  kFloatConvert,
  kFloatFromInteger,
  kFloatToInteger,
};

/// The function in `module`, which is declared on first use.
llvm::Function* Declare(llvm::Module& module, Runtime function);

/// The function if `module` has declared it, or null.
llvm::Function* Find(const llvm::Module& module, Runtime function);

/// The address of a variable of the runtime.
llvm::Constant* DeclareRuntimeData(llvm::Module& module,
                                   llvm::StringRef symbol);

}  // namespace refract::lower
