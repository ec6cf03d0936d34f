#include "toolchain/lower/soft_float.h"

#include "llvm/Support/ErrorHandling.h"

namespace refract::lower {
namespace {

using mir::Op;

constexpr unsigned kWordBits = 64;
constexpr llvm::Align kWordAlign = llvm::Align::Constant<kWordBits / 8>();

RefractFloatFormat FormatOf(mir::FloatKind kind) {
  switch (kind) {
    case mir::FloatKind::kF16:
      return kRefractF16;
    case mir::FloatKind::kBF16:
      return kRefractBF16;
    case mir::FloatKind::kF32:
      return kRefractF32;
    case mir::FloatKind::kF64:
      return kRefractF64;
    case mir::FloatKind::kF128:
      return kRefractF128;
  }
  llvm_unreachable("unknown float kind");
}

RefractFloatOperation OperationOf(Op op) {
  switch (op) {
    case Op::kAdd:
      return kRefractFloatAdd;
    case Op::kSubtract:
      return kRefractFloatSubtract;
    case Op::kMultiply:
      return kRefractFloatMultiply;
    case Op::kDivide:
      return kRefractFloatDivide;
    case Op::kRemainder:
      return kRefractFloatRemainder;
    default:
      llvm_unreachable("not an operation on two floats");
  }
}

llvm::Value* Format(Builder& ir, const mir::Type& type) {
  return ir.getInt32(FormatOf(type.float_kind));
}

llvm::Value* AddressOf(Builder& ir, const Operand& operand) {
  return ir.Spill(operand.type, operand.value).address;
}

llvm::Value* ToInteger(Builder& ir, const Operand& operand,
                       const mir::Type& to) {
  unsigned bits = llvm::alignTo(to.bits, kWordBits);
  Place words = ir.Temporary(bits / 8, kWordAlign);
  ir.Call(Runtime::kFloatToInteger,
          {words.address, ir.getInt32(to.bits), ir.getInt32(to.is_signed),
           Format(ir, operand.type), AddressOf(ir, operand)});
  return ir.CreateTrunc(ir.LoadWord(ir.getIntNTy(bits), words),
                        ir.getIntNTy(to.bits));
}

}  // namespace

llvm::Value* SoftArithmetic(Builder& ir, Op op, const Operand& left,
                            const Operand& right) {
  Place result = ir.Spill(left.type, left.value);
  ir.Call(Runtime::kFloatOperate,
          {ir.getInt32(OperationOf(op)), Format(ir, left.type), result.address,
           result.address, AddressOf(ir, right)});
  return ir.Load(left.type, result)[0];
}

llvm::Value* SoftCompare(Builder& ir, Op op, const Operand& left,
                         const Operand& right) {
  static_assert(kRefractFloatLess == 0 && kRefractFloatEqual == 1);
  llvm::Value* order = ir.Call(
      Runtime::kFloatCompare,
      {Format(ir, left.type), AddressOf(ir, left), AddressOf(ir, right)});
  llvm::Value* equal = ir.getInt32(kRefractFloatEqual);
  switch (op) {
    case Op::kEqual:
      return ir.CreateICmpEQ(order, equal);
    case Op::kNotEqual:
      return ir.CreateICmpNE(order, equal);
    case Op::kLess:
      return ir.CreateICmpULT(order, equal);
    case Op::kLessEqual:
      return ir.CreateICmpULE(order, equal);
    default:
      llvm_unreachable("not a comparison");
  }
}

llvm::Value* SoftConvert(Builder& ir, const Operand& operand,
                         const mir::Type& to) {
  if (to.kind != mir::TypeKind::kFloat) {
    return ToInteger(ir, operand, to);
  }
  Place result = ir.Temporary(to);
  if (operand.type.kind == mir::TypeKind::kFloat) {
    ir.Call(Runtime::kFloatConvert,
            {Format(ir, to), result.address, Format(ir, operand.type),
             AddressOf(ir, operand)});
  } else {
    Words words = SpillWords(ir, operand);
    ir.Call(Runtime::kFloatFromInteger,
            {Format(ir, to), result.address, words.address, words.count});
  }
  return ir.Load(to, result)[0];
}

// The word that may hold only the sign is stored by itself, since the widest
// integer of the language is also the widest of LLVM.
Words SpillWords(Builder& ir, const Operand& integer) {
  llvm::Value* word = integer.word();
  bool is_signed = integer.type.is_signed;
  unsigned bits =
      llvm::alignTo(word->getType()->getIntegerBitWidth(), kWordBits);
  Place words = ir.Temporary((bits + kWordBits) / 8, kWordAlign);
  ir.StoreWord(ir.CreateIntCast(word, ir.getIntNTy(bits), is_signed), words);
  llvm::Value* is_negative = is_signed ? ir.CreateIsNeg(word) : ir.getFalse();
  ir.StoreWord(ir.CreateSExt(is_negative, ir.getInt64Ty()),
               {ir.Offset(words.address, bits / 8), kWordAlign});
  return {words.address, ir.getInt32((bits / kWordBits) + 1)};
}

}  // namespace refract::lower
