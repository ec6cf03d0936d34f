#include "toolchain/check/constants.h"

#include "toolchain/check/body/body.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/evaluate.h"
#include "toolchain/check/exact.h"

namespace refract::check {
namespace {

std::optional<llvm::APInt> EvaluateIn(Body& body, const ast::Expr& syntax,
                                      llvm::StringRef what) {
  if (std::optional<NumberLiteral> literal = AsNumberLiteral(syntax);
      literal && llvm::isa<ast::IntExpr>(literal->magnitude)) {
    if (std::optional<llvm::APInt> value = ExactValue(*literal)) return value;
  }
  // Nothing here gives literals a type, so they get a roomy one.
  Expr* value =
      CheckValue(body, syntax, body.types.Integer(128, /*is_signed=*/true));
  if (!value->type->Is(TypeKind::kInt) && !value->type->IsError()) {
    value = body.Fail(syntax.span, "{0} must be an integer, found `{1}`", what,
                      value->type);
  }
  return Evaluate(body.context, value, what);
}

Expr* Fit(Body& body, const llvm::APInt& value, const Type* type, Span span) {
  if (type->Is(TypeKind::kInt) && !exact::Fits(value, type)) {
    return body.Fail(span, "the value {0} does not fit `{1}`",
                     exact::Text(value), type);
  }
  return body.make.Scalar(type, value, span);
}

Expr* FoldScalar(Body& body, Expr* value, llvm::StringRef what) {
  if (llvm::isa<ConstantExpr>(value)) return value;
  std::optional<llvm::APInt> exact = Evaluate(body.context, value, what);
  if (!exact) return body.make.Error(value->span);
  return Fit(body, *exact, value->type, value->span);
}

/// An integer constant is its exact value, whatever types made it. It has the
/// `written` type, or else is an `Int` if it can be.
Expr* FoldInteger(Body& body, Expr* value, const Type* written) {
  std::optional<llvm::APInt> exact =
      Evaluate(body.context, value, "this constant");
  if (!exact) return body.make.Error(value->span);
  const Type* own =
      exact::Fits(*exact, body.types.Int()) ? body.types.Int() : value->type;
  return Fit(body, *exact, written ? written : own, value->span);
}

bool HasCall(const Expr* expr) {
  const auto* node = llvm::dyn_cast<OperationExpr>(expr);
  return node ? llvm::any_of(node->operands, HasCall)
              : llvm::isa<CallExpr>(expr);
}

/// Whether `value` is an empty Vec, as a field that a literal leaves out may
/// be.
bool IsEmptyVec(const Expr* value) {
  const auto* call = llvm::dyn_cast<BuiltinExpr>(value);
  return call && call->builtin == Builtin::kVecNew;
}

/// The parts of a literal, or nothing if `value` is not one.
std::optional<Exprs> PartsOf(Expr* value) {
  if (auto* literal = llvm::dyn_cast<StructExpr>(value)) return literal->values;
  for (Operation operation : {Operation::kSome, Operation::kArray,
                              Operation::kView, Operation::kVariant}) {
    if (OperationExpr* node = AsOperation(value, operation))
      return node->operands;
  }
  return std::nullopt;
}

}  // namespace

std::optional<llvm::APInt> EvaluateInteger(Context& context,
                                           const TypeScope& scope,
                                           const ast::Expr& syntax,
                                           llvm::StringRef what) {
  if (scope.body) return EvaluateIn(*scope.body, syntax, what);
  Instance outside = {.scope = scope};
  Body body(context, outside);
  return EvaluateIn(body, syntax, what);
}

Expr* CheckConstant(Body& body, const ast::Expr& syntax, const Type* written) {
  Expr* value = CheckValue(body, syntax, written);
  if (value->type->Is(TypeKind::kInt) &&
      (!written || written->Is(TypeKind::kInt))) {
    return FoldInteger(body, value, written);
  }
  if (written) value = Coerce(body, value, written);
  const Type* type = value->type;
  if (type->IsError()) return value;
  if (type->Is(TypeKind::kString) || type->Is(TypeKind::kFloat)) {
    if (llvm::isa<ConstantExpr>(value)) return value;
    return body.Fail(syntax.span,
                     "a `{0}` constant is one literal, or the name of another",
                     type);
  }
  if (!type->IsScalar()) {
    return body.Fail(syntax.span,
                     "a constant is a scalar or a `String`, found `{0}`", type);
  }
  return FoldScalar(body, value, "this constant");
}

Expr* FoldStatic(Body& body, Expr* value) {
  if (llvm::isa<ConstantExpr, AddressExpr>(value) || value->type->IsError()) {
    return value;
  }
  if (std::optional<Exprs> parts = PartsOf(value)) {
    for (Expr*& part : *parts) {
      if (IsEmptyVec(part)) continue;
      part = FoldStatic(body, part);
      if (part->type->IsError()) return part;
    }
    return value;
  }
  if (value->type->IsScalar() && !HasCall(value)) {
    return FoldScalar(body, value, "a global's value");
  }
  body.context
      .Error(value->span,
             "a global's value must be static: literals, constants, and arrays "
             "or structs of them")
      .Note({}, "no code runs before `main`");
  return body.make.Error(value->span);
}

Expr* CopyConstant(Body& body, const ConstantExpr& constant, Span span) {
  auto* copy = body.make.New<ConstantExpr>(constant.type, span);
  copy->bits = constant.bits;
  copy->text = constant.text;
  return copy;
}

}  // namespace refract::check
