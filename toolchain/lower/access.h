// Loads, stores and atomics through a typed pointer. None has an alias tag,
// since pointers to different types may point at the same bytes.

#pragma once

#include "toolchain/check/access.h"
#include "toolchain/lower/builder.h"

namespace refract::lower {

/// `result` and `slot` are those of the value that it gives, if it gives one.
Value LowerAccess(Builder& ir, const check::Access& access,
                  llvm::ArrayRef<Operand> args, const mir::Type* result,
                  const Place& slot);

}  // namespace refract::lower
