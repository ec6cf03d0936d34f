#include "toolchain/lower/numbers.h"

#include "llvm/Support/ErrorHandling.h"
#include "toolchain/lower/failures.h"
#include "toolchain/lower/soft_float.h"

namespace refract::lower {
namespace {

using llvm::CmpInst;
using mir::Op;
using mir::TypeKind;

/// The minimum divided by -1 traps on x86 and in WebAssembly, so that divisor
/// takes a path of its own.
llvm::Value* DivideSigned(Builder& ir, Op op, llvm::Value* left,
                          llvm::Value* right) {
  auto divide = [&] {
    return op == Op::kDivide ? ir.CreateSDiv(left, right)
                             : ir.CreateSRem(left, right);
  };
  auto* known = llvm::dyn_cast<llvm::ConstantInt>(right);
  if (known != nullptr && !known->isMinusOne()) {
    return divide();
  }
  llvm::Type* type = left->getType();
  return ir.Choose(
      ir.CreateICmpNE(right, llvm::Constant::getAllOnesValue(type)), divide,
      [&] {
        return op == Op::kDivide ? ir.CreateNeg(left)
                                 : llvm::Constant::getNullValue(type);
      });
}

llvm::Value* IntegerArithmetic(Builder& ir, Op op, bool is_signed,
                               llvm::Value* left, llvm::Value* right) {
  switch (op) {
    case Op::kAdd:
      return ir.CreateAdd(left, right);
    case Op::kExactAdd:
      return ir.CreateAdd(left, right, "", !is_signed, is_signed);
    case Op::kSubtract:
      return ir.CreateSub(left, right);
    case Op::kMultiply:
      return ir.CreateMul(left, right);
    case Op::kDivide:
      return is_signed ? DivideSigned(ir, op, left, right)
                       : ir.CreateUDiv(left, right);
    case Op::kRemainder:
      return is_signed ? DivideSigned(ir, op, left, right)
                       : ir.CreateURem(left, right);
    case Op::kAnd:
      return ir.CreateAnd(left, right);
    case Op::kOr:
      return ir.CreateOr(left, right);
    case Op::kXor:
      return ir.CreateXor(left, right);
    case Op::kShiftLeft:
      return ir.CreateShl(left, right);
    case Op::kShiftRight:
      return is_signed ? ir.CreateAShr(left, right)
                       : ir.CreateLShr(left, right);
    default:
      llvm_unreachable("not an operation on two integers");
  }
}

llvm::Value* FloatArithmetic(Builder& ir, Op op, llvm::Value* left,
                             llvm::Value* right) {
  switch (op) {
    case Op::kAdd:
      return ir.CreateFAdd(left, right);
    case Op::kSubtract:
      return ir.CreateFSub(left, right);
    case Op::kMultiply:
      return ir.CreateFMul(left, right);
    case Op::kDivide:
      return ir.CreateFDiv(left, right);
    case Op::kRemainder:
      return ir.CreateFRem(left, right);
    default:
      llvm_unreachable("not an operation on two floats");
  }
}

struct Check {
  llvm::Intrinsic::ID if_signed;
  llvm::Intrinsic::ID if_unsigned;
  RefractFailure failure;
};

Check CheckFor(Op op) {
  namespace id = llvm::Intrinsic;
  switch (op) {
    case Op::kCheckedAdd:
      return {id::sadd_with_overflow, id::uadd_with_overflow, kRefractFailAdd};
    case Op::kCheckedSubtract:
      return {id::ssub_with_overflow, id::usub_with_overflow,
              kRefractFailSubtract};
    case Op::kCheckedMultiply:
      return {id::smul_with_overflow, id::umul_with_overflow,
              kRefractFailMultiply};
    default:
      llvm_unreachable("not a checked operation");
  }
}

CmpInst::Predicate PredicateFor(Op op, const mir::Type& type) {
  bool is_float = type.kind == TypeKind::kFloat;
  auto order = [&](CmpInst::Predicate if_unsigned) {
    return type.is_signed ? llvm::ICmpInst::getSignedPredicate(if_unsigned)
                          : if_unsigned;
  };
  switch (op) {
    case Op::kEqual:
      return is_float ? CmpInst::FCMP_OEQ : CmpInst::ICMP_EQ;
    case Op::kNotEqual:
      return is_float ? CmpInst::FCMP_UNE : CmpInst::ICMP_NE;
    case Op::kLess:
      return is_float ? CmpInst::FCMP_OLT : order(CmpInst::ICMP_ULT);
    case Op::kLessEqual:
      return is_float ? CmpInst::FCMP_OLE : order(CmpInst::ICMP_ULE);
    default:
      llvm_unreachable("not a comparison");
  }
}

/// Whether the processor converts between this type and a float.
bool ConvertsInHardware(const mir::Type& type) {
  return type.kind == TypeKind::kFloat ? !IsSoftFloat(type) : type.bits <= 64;
}

}  // namespace

llvm::Value* Arithmetic(Builder& ir, Op op, const Operand& left,
                        const Operand& right) {
  if (IsSoftFloat(left.type)) {
    return SoftArithmetic(ir, op, left, right);
  }
  if (left.type.kind == TypeKind::kFloat) {
    return FloatArithmetic(ir, op, left.word(), right.word());
  }
  return IntegerArithmetic(ir, op, left.type.is_signed, left.word(),
                           right.word());
}

llvm::Value* CheckedArithmetic(Builder& ir, Op op, const Operand& left,
                               const Operand& right, Span span) {
  Check check = CheckFor(op);
  llvm::Value* outcome = ir.CreateBinaryIntrinsic(
      left.type.is_signed ? check.if_signed : check.if_unsigned, left.word(),
      right.word());
  llvm::Value* result = ir.CreateExtractValue(outcome, 0);
  ir.StopUnless(ir.CreateNot(ir.CreateExtractValue(outcome, 1)),
                [&] { FailPlainly(ir, check.failure, span); });
  return result;
}

llvm::Value* Negate(Builder& ir, const Operand& operand) {
  llvm::Value* word = operand.word();
  if (IsSoftFloat(operand.type)) {
    return ir.CreateXor(
        word, llvm::APInt::getSignMask(word->getType()->getIntegerBitWidth()));
  }
  return operand.type.kind == TypeKind::kFloat ? ir.CreateFNeg(word)
                                               : ir.CreateNeg(word);
}

llvm::Value* Compare(Builder& ir, Op op, const Operand& left,
                     const Operand& right) {
  if (IsSoftFloat(left.type)) {
    return SoftCompare(ir, op, left, right);
  }
  return ir.CreateCmp(PredicateFor(op, left.type), left.word(), right.word());
}

llvm::Value* Convert(Builder& ir, const Operand& operand, const mir::Type& to) {
  const mir::Type& from = operand.type;
  llvm::Value* word = operand.word();
  llvm::Type* type = ir.unit().layouts.Of(to).parts[0].type;
  bool from_float = from.kind == TypeKind::kFloat;
  bool to_float = to.kind == TypeKind::kFloat;
  if (!from_float && !to_float) {
    return ir.CreateIntCast(word, type, from.is_signed);
  }
  if (!ConvertsInHardware(from) || !ConvertsInHardware(to)) {
    return SoftConvert(ir, operand, to);
  }
  if (!from_float) {
    return from.is_signed ? ir.CreateSIToFP(word, type)
                          : ir.CreateUIToFP(word, type);
  }
  if (to_float) {
    return ir.CreateFPCast(word, type);
  }
  return ir.CreateIntrinsic(
      type,
      to.is_signed ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
      word);
}

}  // namespace refract::lower
