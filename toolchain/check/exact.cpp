#include "toolchain/check/exact.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace refract::check::exact {
namespace {

constexpr unsigned kLeastBits = 64;
constexpr unsigned kMostShownBits = 256;

llvm::APInt Widen(const llvm::APInt& value, unsigned bits) {
  return value.sextOrTrunc(std::max(bits, kLeastBits));
}

llvm::APInt Shrink(const llvm::APInt& value) {
  return Widen(value, value.getSignificantBits());
}

}  // namespace

llvm::APInt Of(int64_t value) {
  return {kLeastBits, static_cast<uint64_t>(value), /*isSigned=*/true};
}

llvm::APInt Of(const llvm::APInt& bits, bool is_signed) {
  if (is_signed) return Shrink(bits);
  return bits.zextOrTrunc(std::max(bits.getActiveBits() + 1, kLeastBits));
}

llvm::APInt Min(const Type* integer) {
  return integer->is_signed
             ? Of(llvm::APInt::getSignedMinValue(integer->size), true)
             : Of(0);
}

llvm::APInt Max(const Type* integer) {
  return Of(integer->is_signed ? llvm::APInt::getSignedMaxValue(integer->size)
                               : llvm::APInt::getMaxValue(integer->size),
            integer->is_signed);
}

bool Fits(const llvm::APInt& value, const Type* integer) {
  if (integer->is_signed) return value.getSignificantBits() <= integer->size;
  return !value.isNegative() && value.getActiveBits() <= integer->size;
}

int Compare(const llvm::APInt& left, const llvm::APInt& right) {
  unsigned bits = std::max(left.getBitWidth(), right.getBitWidth());
  llvm::APInt a = Widen(left, bits);
  llvm::APInt b = Widen(right, bits);
  return static_cast<int>(a.sgt(b)) - static_cast<int>(a.slt(b));
}

llvm::APInt Add(const llvm::APInt& left, const llvm::APInt& right) {
  return Apply(ast::BinaryOp::kAdd, left, right);
}

llvm::APInt Negate(const llvm::APInt& value) {
  return Apply(ast::BinaryOp::kSubtract, Of(0), value);
}

llvm::APInt Apply(ast::BinaryOp op, const llvm::APInt& left,
                  const llvm::APInt& right) {
  using ast::BinaryOp;
  unsigned left_bits = left.getSignificantBits();
  unsigned right_bits = right.getSignificantBits();
  if (op == BinaryOp::kShiftLeft || op == BinaryOp::kShiftRight) {
    auto count = static_cast<unsigned>(right.getZExtValue());
    llvm::APInt wide = Widen(left, left_bits + count);
    return Shrink(op == BinaryOp::kShiftLeft ? wide.shl(count)
                                             : wide.ashr(count));
  }
  unsigned bits = op == BinaryOp::kMultiply
                      ? left_bits + right_bits
                      : std::max(left_bits, right_bits) + 1;
  llvm::APInt a = Widen(left, bits);
  llvm::APInt b = Widen(right, bits);
  switch (op) {
    case BinaryOp::kAdd:
      return Shrink(a + b);
    case BinaryOp::kSubtract:
      return Shrink(a - b);
    case BinaryOp::kMultiply:
      return Shrink(a * b);
    case BinaryOp::kDivide:
      return Shrink(a.sdiv(b));
    case BinaryOp::kRemainder:
      return Shrink(a.srem(b));
    case BinaryOp::kBitAnd:
      return Shrink(a & b);
    case BinaryOp::kBitOr:
      return Shrink(a | b);
    case BinaryOp::kBitXor:
      return Shrink(a ^ b);
    default:
      llvm_unreachable("not an arithmetic operator");
  }
}

std::string Text(const llvm::APInt& value) {
  if (value.getSignificantBits() > kMostShownBits) {
    return "a number of " + std::to_string(value.getSignificantBits()) +
           " bits";
  }
  return llvm::toString(value, 10, /*Signed=*/true);
}

}  // namespace refract::check::exact
