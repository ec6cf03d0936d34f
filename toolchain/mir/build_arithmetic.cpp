// Operators on scalars, with the checks and masks that make each one total.

#include <algorithm>
#include <utility>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"
#include "toolchain/mir/body_builder.h"

namespace refract::mir {
namespace {

using ast::BinaryOp;

/// The instruction for `op`. For `>` and `>=` its operands change places.
Op OpFor(BinaryOp op, bool checks_overflow) {
  switch (op) {
    case BinaryOp::kAdd:
      return checks_overflow ? Op::kCheckedAdd : Op::kAdd;
    case BinaryOp::kSubtract:
      return checks_overflow ? Op::kCheckedSubtract : Op::kSubtract;
    case BinaryOp::kMultiply:
      return checks_overflow ? Op::kCheckedMultiply : Op::kMultiply;
    case BinaryOp::kDivide:
      return Op::kDivide;
    case BinaryOp::kRemainder:
      return Op::kRemainder;
    case BinaryOp::kBitAnd:
      return Op::kAnd;
    case BinaryOp::kBitOr:
      return Op::kOr;
    case BinaryOp::kBitXor:
      return Op::kXor;
    case BinaryOp::kShiftLeft:
      return Op::kShiftLeft;
    case BinaryOp::kShiftRight:
      return Op::kShiftRight;
    case BinaryOp::kEqual:
      return Op::kEqual;
    case BinaryOp::kNotEqual:
      return Op::kNotEqual;
    case BinaryOp::kLess:
    case BinaryOp::kGreater:
      return Op::kLess;
    case BinaryOp::kLessEqual:
    case BinaryOp::kGreaterEqual:
      return Op::kLessEqual;
    case BinaryOp::kAnd:
    case BinaryOp::kOr:
    case BinaryOp::kCoalesce:
      break;
  }
  llvm_unreachable("the operator needs a branch");
}

bool IsNonzeroConstant(const check::Expr* expr) {
  const auto* constant = llvm::dyn_cast<check::ConstantExpr>(expr);
  return constant && constant->bits && !constant->bits->isZero();
}

}  // namespace

LocalId BodyBuilder::Binary(const check::OperationExpr& expr) {
  if (expr.binary == BinaryOp::kAnd || expr.binary == BinaryOp::kOr) {
    return Logical(&expr);
  }
  llvm::SmallVector<LocalId, 4> operands = Values(expr.operands);
  if (!emit_.IsReachable()) return kNoLocal;

  const Type* type = TypeOf(expr.operands[0]);
  Op op = OpFor(expr.binary,
                checks_overflow_ && expr.type->Is(check::TypeKind::kInt));
  if (op == Op::kShiftLeft || op == Op::kShiftRight) {
    operands[1] = ShiftCount(type, TypeOf(expr.operands[1]), operands[1]);
  } else if (op == Op::kDivide || op == Op::kRemainder) {
    if (type->kind == TypeKind::kInt && !IsNonzeroConstant(expr.operands[1])) {
      emit_.Check(Failure::kDivisionByZero,
                  emit_.Compare(Op::kNotEqual, operands[1], emit_.Zero(type)));
    }
  } else if (expr.binary == BinaryOp::kGreater ||
             expr.binary == BinaryOp::kGreaterEqual) {
    std::swap(operands[0], operands[1]);
  }
  Instr instr = MakeInstr(op, operands);
  instr.is_relaxed = relaxes_floats_ && TypeOf(&expr)->kind == TypeKind::kFloat;
  return emit_.Value(TypeOf(&expr), std::move(instr));
}

// The count becomes its nonnegative remainder by the shifted type's width.
LocalId BodyBuilder::ShiftCount(const Type* shifted, const Type* type,
                                LocalId count) {
  if (llvm::isPowerOf2_32(shifted->bits)) {
    count = emit_.Convert(shifted, count);
    return emit_.Value(shifted, Op::kAnd,
                       {count, emit_.Integer(shifted, shifted->bits - 1)});
  }
  const Type* wide = types_.Integer(std::max(type->bits + 1, 32U), true);
  LocalId width = emit_.Integer(wide, shifted->bits);
  count =
      emit_.Value(wide, Op::kRemainder, {emit_.Convert(wide, count), width});
  count = emit_.Value(wide, Op::kAdd, {count, width});
  return emit_.Convert(shifted,
                       emit_.Value(wide, Op::kRemainder, {count, width}));
}

// Seen as unsigned, a negative value is above every limit.
LocalId BodyBuilder::IsWithin(Op comparison, LocalId value, LocalId limit) {
  if (!emit_.IsReachable()) return kNoLocal;
  unsigned bits = emit_.function().locals[value].type->bits;
  const Type* type = types_.Integer(std::max(bits, 32U), false);
  value = emit_.Convert(type, value);
  return emit_.Compare(comparison, value, emit_.Convert(type, limit));
}

}  // namespace refract::mir
