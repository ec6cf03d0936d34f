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
  kKeep,
  kDestroyShaped,
  kDestroyLater,
  kSuspect,
  kAcquit,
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
  kLast = kFloatToInteger,
};

/// The function in `module`, which is declared on first use.
llvm::Function* Declare(llvm::Module& module, Runtime function);

/// The function if `module` has declared it, or null.
llvm::Function* Find(const llvm::Module& module, Runtime function);

inline constexpr llvm::StringLiteral kHeapSymbol = "refract_heap";
inline constexpr llvm::StringLiteral kShapeOriginSymbol =
    "refract_shape_origin";

/// The address of one of those two variables.
llvm::Constant* DeclareRuntimeData(llvm::Module& module,
                                   llvm::StringRef symbol);

/// Whether generated code uses `symbol` for one of the above, so that a program
/// cannot declare it.
bool IsRuntimeSymbol(llvm::StringRef symbol);

/// Tells LLVM that the allocator is a part of the program, and so may change
/// what that can see.
void ExposeAllocator(llvm::Module& module);

}  // namespace refract::lower
