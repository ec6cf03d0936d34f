#include "toolchain/check/body/operators.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/optionals.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/body/strings.h"
#include "toolchain/check/calls/apply.h"

namespace refract::check {
namespace {

using ast::BinaryOp;

bool IsEquality(BinaryOp op) {
  return op == BinaryOp::kEqual || op == BinaryOp::kNotEqual;
}

bool IsBitwise(BinaryOp op) {
  return op == BinaryOp::kBitAnd || op == BinaryOp::kBitOr ||
         op == BinaryOp::kBitXor;
}

/// Whether the machine itself applies `op` to two values of `type`.
bool IsNative(BinaryOp op, const Type* type) {
  if (op == BinaryOp::kAnd || op == BinaryOp::kOr) {
    return type->Is(TypeKind::kBool);
  }
  if (IsEquality(op)) return type->IsScalar();
  if (type->Is(TypeKind::kInt) || type->Is(TypeKind::kChar)) return true;
  if (IsBitwise(op)) return type->Is(TypeKind::kBool);
  return type->Is(TypeKind::kFloat) ||
         (IsComparison(op) && type->IsPlainEnum());
}

Expr* ReportOperands(Body& body, BinaryOp op, const Expr* left,
                     const Expr* right, Span span) {
  if (left->type == right->type) {
    Diagnostic& error = body.context.Error(span, "`{0}` cannot take `{1}`",
                                           ast::Spelling(op), left->type);
    if (IsComparison(op) && left->type->decl) {
      error.Note({}, "it would need an `impl {0} for {1}`",
                 IsEquality(op) ? "Eq" : "Ord", NameOf(left->type));
    }
    return body.make.Error(span);
  }
  Diagnostic& error =
      body.context.Error(span, "`{0}` cannot take `{1}` and `{2}`",
                         ast::Spelling(op), left->type, right->type);
  if (left->type->IsNumber() && right->type->IsNumber()) {
    error.Note({}, "numbers never convert by themselves; write `as {0}`",
               NameOf(left->type));
  }
  return body.make.Error(span);
}

Expr* ReportTwoPointers(Body& body, BinaryOp op, Span span) {
  body.context
      .Error(span,
             "`{0}` between two pointers could mean their addresses or their "
             "values",
             ast::Spelling(op))
      .Note({},
            "write `p.sameAs(q)` or `p.addr` for the first, and `p.load()` for "
            "the second");
  return body.make.Error(span);
}

/// The answer to `op`, from the answer to whether two values are equal.
Expr* FromEquality(Body& body, BinaryOp op, Expr* are_equal) {
  return op == BinaryOp::kEqual ? are_equal : body.make.Not(are_equal);
}

/// The answer to `op`, from a negative, zero or positive `Int`.
Expr* FromOrder(Body& body, BinaryOp op, Expr* order, Span span) {
  return body.make.Binary(op, Coerce(body, order, body.types.Int()),
                          body.make.Int(0, span), span);
}

Expr* EquateOptionals(Body& body, Expr* left, Expr* right, Span span) {
  TreeBuilder& make = body.make;
  Statements before;
  left = body.Hold(left, before);
  right = body.Hold(right, before);
  Expr* contents = ApplyBinary(body, BinaryOp::kEqual, make.Unwrap(left),
                               make.Unwrap(right), span);
  return make.After(before,
                    make.IfValue(body.types.Bool(), make.IsSome(left),
                                 make.Binary(BinaryOp::kAnd, make.IsSome(right),
                                             contents, span),
                                 make.Not(make.IsSome(right)), span));
}

/// A comparison that the library or the program implements, or null.
Expr* CompareByCall(Body& body, BinaryOp op, Expr* left, Expr* right,
                    Span span) {
  const Type* type = left->type;
  if (type->Is(TypeKind::kString)) {
    return IsEquality(op)
               ? FromEquality(body, op,
                              CallLibrary(body, "equals", {left, right}, span))
               : FromOrder(body, op,
                           CallLibrary(body, "compare", {left, right}, span),
                           span);
  }
  if (type->Is(TypeKind::kOptional) && IsEquality(op)) {
    return FromEquality(body, op, EquateOptionals(body, left, right, span));
  }
  if (!type->decl && !type->Is(TypeKind::kVec)) return nullptr;
  if (const Impl* impl = FindSyntaxImpl(body.context, type, "Eq");
      impl && IsEquality(op)) {
    Expr* answer = CallImpl(body, *impl, "eq", {left, right}, span);
    return FromEquality(body, op, Coerce(body, answer, body.types.Bool()));
  }
  if (const Impl* impl = FindSyntaxImpl(body.context, type, "Ord")) {
    return FromOrder(body, op,
                     CallImpl(body, *impl, "cmp", {left, right}, span), span);
  }
  return nullptr;
}

Expr* CheckNoneTest(Body& body, const ast::BinaryExpr& syntax,
                    const ast::Expr& other) {
  Expr* value = CheckValue(body, other);
  if (OperandType(value->type)->Is(TypeKind::kOptional)) {
    value = ReadThrough(body, value);
  }
  if (value->type->IsError()) return value;
  if (!value->type->Is(TypeKind::kOptional)) {
    return body.Fail(syntax.op_span,
                     "`{0}` is not optional, so it is never `none`",
                     value->type);
  }
  Expr* is_some = body.make.IsSome(value);
  is_some->span = syntax.span;
  return syntax.op == BinaryOp::kEqual ? body.make.Not(is_some) : is_some;
}

/// An operator's result may become an optional, but its operand must not.
const Type* OperandHint(const Type* hint) {
  return hint ? hint->WithoutOptional() : nullptr;
}

Expr* CheckShift(Body& body, const ast::BinaryExpr& syntax, const Type* hint) {
  bool has_type = hint && hint->Is(TypeKind::kInt);
  Expr* count = nullptr;
  if (!has_type &&
      OpennessOf(body.context, *syntax.left) == Openness::kInteger) {
    count = CheckValue(body, *syntax.right);
    hint = OperandType(count->type);
  }
  Expr* value = CheckValue(body, *syntax.left, hint);
  if (!count) count = CheckValue(body, *syntax.right);
  return ApplyBinary(body, syntax.op, value, count, syntax.op_span);
}

/// Whether the left operand takes its type from the right one.
bool FollowsRight(Context& context, const ast::BinaryExpr& syntax) {
  return OpennessOf(context, *syntax.left) > OpennessOf(context, *syntax.right);
}

/// A chain of `+` as a whole, so that strings are joined in one step.
Expr* CheckSum(Body& body, const ast::BinaryExpr& last, const Type* hint) {
  llvm::SmallVector<const ast::BinaryExpr*> chain;
  const ast::Expr* first = &last;
  for (const ast::BinaryExpr* link = &last;
       link && link->op == BinaryOp::kAdd && !FollowsRight(body.context, *link);
       link = llvm::dyn_cast<ast::BinaryExpr>(first)) {
    chain.push_back(link);
    first = link->left;
  }
  Statements parts = {CheckValue(body, *first, hint)};
  for (const ast::BinaryExpr* link : llvm::reverse(chain)) {
    const Type* type = parts[0]->type;
    Expr* next = CheckValue(body, *link->right, OperandType(type));
    if (type->Is(TypeKind::kString) && next->type == type) {
      parts.push_back(next);
    } else {
      parts = {ApplyBinary(body, link->op, parts[0], next, link->op_span)};
    }
  }
  return parts.size() == 1 ? parts[0] : Concatenate(body, parts, last.span);
}

}  // namespace

Expr* CheckUnary(Body& body, const ast::UnaryExpr& syntax, const Type* hint) {
  hint = OperandHint(hint);
  Expr* operand = ReadThrough(body, CheckValue(body, *syntax.operand, hint));
  const Type* type = operand->type;
  if (type->IsError()) return operand;
  Operation operation = Operation::kNot;
  llvm::StringRef wanted;
  if (syntax.op == ast::UnaryOp::kNegate) {
    operation = Operation::kNegate;
    if (!type->IsNumber()) wanted = "`-` takes a number";
  } else if (syntax.op == ast::UnaryOp::kNot) {
    if (!type->Is(TypeKind::kBool)) wanted = "`not` takes a `Bool`";
  } else if (!type->Is(TypeKind::kInt)) {
    wanted = "`~` takes an integer";
  }
  if (!wanted.empty()) {
    return body.Fail(syntax.span, "{0}, found `{1}`", wanted, type);
  }
  return body.make.Op(operation, type, operand, syntax.span);
}

Expr* CheckBinary(Body& body, const ast::BinaryExpr& syntax, const Type* hint) {
  Context& context = body.context;
  BinaryOp op = syntax.op;
  if (op == BinaryOp::kCoalesce) return CheckCoalesce(body, syntax);
  hint = IsComparison(op) ? nullptr : OperandHint(hint);
  if (IsShift(op)) return CheckShift(body, syntax, hint);

  const ast::Expr* first = syntax.left;
  const ast::Expr* second = syntax.right;
  bool is_swapped = FollowsRight(context, syntax);
  if (op == BinaryOp::kAdd && !is_swapped) return CheckSum(body, syntax, hint);
  if (is_swapped) std::swap(first, second);
  if (IsEquality(op) && OpennessOf(context, *second) == Openness::kNone) {
    return CheckNoneTest(body, syntax, *first);
  }
  Expr* left = CheckValue(body, *first, hint);
  Expr* right = CheckValue(body, *second, OperandType(left->type));
  if (is_swapped) std::swap(left, right);
  return ApplyBinary(body, op, left, right, syntax.op_span);
}

Expr* ApplyBinary(Body& body, BinaryOp op, Expr* left, Expr* right,
                  Span op_span) {
  Span span = left->span.To(right->span);
  if (left->type->IsError() || right->type->IsError()) {
    return body.make.Error(span);
  }
  if (left->type->IsTypedPointer() || right->type->IsTypedPointer()) {
    if (left->type->WithoutOptional()->Is(TypeKind::kPtr) &&
        right->type->WithoutOptional()->Is(TypeKind::kPtr)) {
      return ReportTwoPointers(body, op, op_span);
    }
    left = ReadThrough(body, left);
    right = ReadThrough(body, right);
  }
  if (IsShift(op)) {
    if (left->type->Is(TypeKind::kInt) && right->type->Is(TypeKind::kInt)) {
      return body.make.Binary(op, left, right, span);
    }
    return ReportOperands(body, op, left, right, op_span);
  }
  if (IsEquality(op) &&
      left->type->WithoutOptional() == right->type->WithoutOptional() &&
      left->type != right->type) {
    Expr*& plain = left->type->Is(TypeKind::kOptional) ? right : left;
    plain = body.make.Some(plain);
  }
  if (left->type == right->type) {
    if (IsNative(op, left->type))
      return body.make.Binary(op, left, right, span);
    if (op == BinaryOp::kAdd && left->type->Is(TypeKind::kString)) {
      return Concatenate(body, {left, right}, span);
    }
    if (Expr* call = IsComparison(op)
                         ? CompareByCall(body, op, left, right, span)
                         : nullptr) {
      return call;
    }
  }
  return ReportOperands(body, op, left, right, op_span);
}

}  // namespace refract::check
