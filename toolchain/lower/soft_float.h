// Calls of the runtime's float arithmetic; see runtime/soft_float.h.

#pragma once

#include "toolchain/lower/builder.h"

namespace refract::lower {

llvm::Value* SoftArithmetic(Builder& ir, mir::Op op, const Operand& left,
                            const Operand& right);

llvm::Value* SoftCompare(Builder& ir, mir::Op op, const Operand& left,
                         const Operand& right);

/// At least one of the two types is a float.
llvm::Value* SoftConvert(Builder& ir, const Operand& operand,
                         const mir::Type& to);

/// An integer in memory, as runtime/words.h takes one.
struct Words {
  llvm::Value* address;
  /// An Int.
  llvm::Value* count;
};

/// Copies an integer or a Bool to the frame, in two's complement.
Words SpillWords(Builder& ir, const Operand& integer);

}  // namespace refract::lower
