// Calls and returns, in the conventions of convention.h.

#pragma once

#include <cstddef>

#include "toolchain/lower/builder.h"
#include "toolchain/lower/objects.h"

namespace refract::lower {

/// A result that stays in memory is written to `slot`.
Value CallFunction(Builder& ir, const mir::Function& callee,
                   llvm::ArrayRef<Operand> args, const Place& slot,
                   Placement placement);

/// Calls method `index` of the `dyn` that is the first of `args`. `result` is
/// null if the method has none.
Value CallMethod(Builder& ir, size_t index, llvm::ArrayRef<Operand> args,
                 const mir::Type* result, const Place& slot);

/// The parameters of `source`, whose body `ir` has just started.
llvm::SmallVector<Value> ReceiveParams(Builder& ir,
                                       const mir::Function& source);

/// Returns from `source`. `value` is empty if that has no result.
void Return(Builder& ir, const mir::Function& source, const Value& value);

}  // namespace refract::lower
