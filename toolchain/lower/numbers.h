// Arithmetic, comparison and conversion of scalars, as mir.h defines them.

#pragma once

#include "toolchain/lower/builder.h"

namespace refract::lower {

/// For `kAdd` to `kShiftRight`, and `kExactAdd`.
llvm::Value* Arithmetic(Builder& ir, mir::Op op, const Operand& left,
                        const Operand& right);

/// For the three checked operations. An overflow is reported at `span`.
llvm::Value* CheckedArithmetic(Builder& ir, mir::Op op, const Operand& left,
                               const Operand& right, Span span);

llvm::Value* Negate(Builder& ir, const Operand& operand);

/// For `kEqual` to `kLessEqual`.
llvm::Value* Compare(Builder& ir, mir::Op op, const Operand& left,
                     const Operand& right);

llvm::Value* Convert(Builder& ir, const Operand& operand, const mir::Type& to);

}  // namespace refract::lower
