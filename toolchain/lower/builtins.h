// The code of each builtin in toolchain/check/builtins.def.

#pragma once

#include "toolchain/lower/builder.h"
#include "toolchain/lower/objects.h"

namespace refract::lower {

/// `result` is null for a builtin that has none. A value that stays in memory
/// comes back as the address of the original.
Value LowerBuiltin(Builder& ir, check::Builtin builtin,
                   llvm::ArrayRef<Operand> args, const mir::Type* result,
                   Placement placement, Span span);

}  // namespace refract::lower
