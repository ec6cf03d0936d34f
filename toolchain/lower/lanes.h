// The builtins that treat a 128-bit number as a vector.

#pragma once

#include "toolchain/check/builtin.h"
#include "toolchain/lower/builder.h"

namespace refract::lower {

llvm::Value* LowerLanes(Builder& ir, check::Builtin builtin,
                        llvm::ArrayRef<Operand> args);

}  // namespace refract::lower
