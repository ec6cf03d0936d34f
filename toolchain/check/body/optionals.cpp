#include "toolchain/check/body/optionals.h"

#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/patterns.h"
#include "toolchain/check/lookup.h"

namespace refract::check {
namespace {

// The variants of the library's `Result`, in its order.
constexpr uint32_t kErr = 0;
constexpr uint32_t kOk = 1;

/// `value` after `statements`, as a call's result is: no name to move.
Expr* Yield(Body& body, const Statements& statements, Expr* value, Span span) {
  return body.make.Op(Operation::kAlias, value->type,
                      body.make.After(statements, value), span);
}

Expr* TryOptional(Body& body, Expr* operand, Span span) {
  Statements statements;
  Expr* held = body.Hold(operand, statements);
  statements.push_back(body.make.If(
      body.make.Not(body.make.IsSome(held)),
      body.make.Return(body.make.Zero(body.instance.result, span), span),
      nullptr, span));
  return Yield(body, statements, body.make.Unwrap(held), span);
}

Expr* TryResult(Body& body, Expr* operand, Span span) {
  Statements statements;
  Expr* held = body.Hold(operand, statements);
  Expr* failure =
      body.make.Op(Operation::kVariant, body.instance.result,
                   PayloadOf(body, held, kErr, 0, span), span, kErr);
  statements.push_back(body.make.If(IsVariant(body, held, kErr, span),
                                    body.make.Return(failure, span), nullptr,
                                    span));
  return Yield(body, statements, PayloadOf(body, held, kOk, 0, span), span);
}

}  // namespace

Expr* CheckCoalesce(Body& body, const ast::BinaryExpr& syntax) {
  Expr* left = CheckValue(body, *syntax.left);
  const Type* optional = left->type;
  if (!optional->Is(TypeKind::kOptional)) {
    CheckExpr(body, *syntax.right, body.types.Error());
    if (optional->IsError()) return left;
    return body.Fail(left->span,
                     "the left side of `??` must be optional, found `{0}`",
                     optional);
  }
  bool is_none = OpennessOf(body.context, *syntax.right) == Openness::kNone;
  Expr* right =
      CheckExpr(body, *syntax.right, is_none ? optional : optional->element());
  const Type* type = right->type == optional ? optional : optional->element();
  if (right->flow == Flow::kContinues) right = Coerce(body, right, type);

  Statements statements;
  Expr* held = body.Hold(left, statements);
  Expr* present = type == optional ? held : body.make.Unwrap(held);
  return Yield(body, statements,
               body.make.IfValue(type, body.make.IsSome(held), present, right,
                                 syntax.span),
               syntax.span);
}

Expr* CheckTry(Body& body, const ast::TryExpr& syntax) {
  Expr* operand = CheckValue(body, *syntax.operand);
  const Type* type = operand->type;
  const Type* result = body.instance.result;
  Span mark = {syntax.span.file, syntax.span.end - 1, syntax.span.end};
  if (type->IsError() || (result && result->IsError())) {
    return body.make.Error(syntax.span);
  }
  bool is_optional = type->Is(TypeKind::kOptional);
  if (!is_optional && !IsLibraryType(type, "Result")) {
    return body.Fail(mark, "`?` takes an optional or a `Result`, found `{0}`",
                     type);
  }
  if (!result) {
    return body.Fail(mark, "`?` needs a function whose result type is written");
  }
  if (is_optional) {
    if (result->Is(TypeKind::kOptional)) {
      return TryOptional(body, operand, syntax.span);
    }
    return body.Fail(mark,
                     "`?` on an optional returns `none`, so the function "
                     "must return an optional");
  }
  if (result->decl == type->decl && result->args[1] == type->args[1]) {
    return TryResult(body, operand, syntax.span);
  }
  return body.Fail(mark,
                   "`?` returns this error, so the function must return a "
                   "`Result` whose error is `{0}`",
                   type->args[1]);
}

}  // namespace refract::check
