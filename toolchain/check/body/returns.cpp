#include "toolchain/check/body/returns.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/places.h"

namespace refract::check {
namespace {

/// Checks that a `return` suits the result type, which is known.
void Settle(Body& body, ReturnExpr& node) {
  const Type* result = body.instance.result;
  if (result->IsError()) return;
  if (!node.value) {
    if (!result->Is(TypeKind::kVoid)) {
      body.context.Error(node.span, "this `return` needs a value of type `{0}`",
                         result);
    }
    return;
  }
  if (result->Is(TypeKind::kVoid) && !node.value->type->IsError()) {
    body.context.Error(
        node.value->span,
        "this function has no result, so `return` takes no value");
    return;
  }
  node.value = Store(Coerce(body, node.value, result));
  if (ViewsFrame(node.value)) {
    body.context
        .Error(node.value->span,
               "this views an array that ends with the function, so it cannot "
               "be returned")
        .Note({}, "return an `Array<T, N>` or a `Vec<T>`");
  }
}

const Type* FirstReturnedType(const Body& body) {
  for (const OpenReturn& open : body.open_returns) {
    if (open.node->value) return open.node->value->type;
  }
  return nullptr;
}

/// Null if `syntax` has a type of its own, and so has to be checked now.
Expr* Defer(Body& body, const ast::Expr& syntax, Span span) {
  if (OpennessOf(body.context, syntax) <= Openness::kShifted) return nullptr;
  body.open_returns.push_back({body.make.Return(nullptr, span), &syntax});
  return body.open_returns.back().node;
}

}  // namespace

Expr* CheckReturn(Body& body, const ast::ReturnStmt& syntax) {
  if (body.instance.markers.is_noreturn) {
    body.context.Error(syntax.span, "a `noreturn` function cannot return");
  }
  const Type* result = body.instance.result;
  if (!result && syntax.value) {
    if (Expr* deferred = Defer(body, *syntax.value, syntax.span))
      return deferred;
  }
  const Type* hint = result ? result : FirstReturnedType(body);
  ReturnExpr* node = body.make.Return(
      syntax.value ? CheckValue(body, *syntax.value, hint) : nullptr,
      syntax.span);
  if (result) {
    Settle(body, *node);
  } else {
    body.open_returns.push_back({node});
  }
  return node;
}

Expr* CheckLastValue(Body& body, const ast::Expr& syntax) {
  if (Expr* deferred = Defer(body, syntax, syntax.span)) return deferred;
  Expr* value = CheckExpr(body, syntax, FirstReturnedType(body));
  if (value->type->Is(TypeKind::kVoid)) return value;
  body.open_returns.push_back({body.make.Return(value, syntax.span)});
  return body.open_returns.back().node;
}

void InferResult(Body& body) {
  const Type* type = FirstReturnedType(body);
  bool is_optional = false;
  for (const auto& [node, deferred] : body.open_returns) {
    if (deferred && OpennessOf(body.context, *deferred) == Openness::kNone) {
      is_optional = true;
    } else if (deferred) {
      node->value = CheckValue(body, *deferred, type);
      if (!type) type = node->value->type;
    } else if (node->value) {
      is_optional |= node->value->type->Is(TypeKind::kOptional);
    }
  }
  if (type && is_optional && !type->IsArrayOrView()) {
    type = body.types.Optional(type);
  }
  for (const auto& [node, deferred] : body.open_returns) {
    if (deferred && !node->value)
      node->value = CheckValue(body, *deferred, type);
  }
  if (!type) type = FirstReturnedType(body);
  body.instance.result = type ? type : body.types.Void();
  for (const OpenReturn& open : body.open_returns) Settle(body, *open.node);
}

}  // namespace refract::check
