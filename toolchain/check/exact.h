// Integers without a width, for literals and compile-time arithmetic. One is a
// signed `APInt` of at least 64 bits that grows as needed.

#pragma once

#include <cstdint>
#include <string>

#include "llvm/ADT/APInt.h"
#include "toolchain/check/types.h"
#include "toolchain/parse/ast.h"

namespace refract::check::exact {

llvm::APInt Of(int64_t value);
/// The number that `bits` are in a type of that signedness.
llvm::APInt Of(const llvm::APInt& bits, bool is_signed);

llvm::APInt Min(const Type* integer);
llvm::APInt Max(const Type* integer);
bool Fits(const llvm::APInt& value, const Type* integer);

/// Negative, zero or positive.
int Compare(const llvm::APInt& left, const llvm::APInt& right);
llvm::APInt Add(const llvm::APInt& left, const llvm::APInt& right);
llvm::APInt Negate(const llvm::APInt& value);

/// An arithmetic, bitwise or shift operator. A divisor must not be zero, and a
/// shift count must be from zero to `limits::kIntegerBits`.
llvm::APInt Apply(ast::BinaryOp op, const llvm::APInt& left,
                  const llvm::APInt& right);

/// In decimal, or described by its size if that would be long.
std::string Text(const llvm::APInt& value);

}  // namespace refract::check::exact
