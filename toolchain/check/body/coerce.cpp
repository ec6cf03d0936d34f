#include "toolchain/check/body/coerce.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/collections.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/calls/dyn.h"
#include "toolchain/check/traits.h"

namespace refract::check {
namespace {

bool IsArrayLiteral(const Expr* value) {
  const auto* node = llvm::dyn_cast<OperationExpr>(value);
  return node && node->operation == Operation::kArray;
}

Expr* ReportMismatch(Body& body, const Expr* value, const Type* type) {
  const Type* found = value->type;
  if (found->Is(TypeKind::kVoid)) {
    return body.Fail(value->span, "expected `{0}`, but this gives no value",
                     type);
  }
  if (type->Is(TypeKind::kDyn)) {
    return body.Fail(value->span, "`{0}` does not implement `{1}`", found,
                     type->trait->name);
  }
  Diagnostic& error = body.context.Error(
      value->span, "expected `{0}`, found `{1}`", type, found);
  if (found->IsNumber() && type->IsNumber()) {
    error.Note({}, "numbers never convert by themselves; write `as {0}`",
               NameOf(type));
  } else if (found->IsTypedPointer() && found->element() == type) {
    error.Note({},
               "a struct or an array behind a pointer is read part by part");
  } else if (found->WithoutOptional() == type) {
    error.Note({}, "an optional is opened with `if let`, `??` or `expect`");
  } else if (NameOf(found) == NameOf(type)) {
    error.Note({}, "`{0}` and `{1}` are different types", UniqueNameOf(type),
               UniqueNameOf(found));
  }
  return body.make.Error(value->span);
}

}  // namespace

std::optional<unsigned> CoercionCost(Context& context, const Expr* value,
                                     const Type* type) {
  const Type* found = value->type;
  if (found == type || found->IsError() || type->IsError()) return kExactCost;
  if (auto cost = PointerConversionCost(found, type)) return cost;
  if (ScalarPointee(found) == type) return kReadThroughCost;
  bool has_elements =
      found->Is(TypeKind::kArray) && llvm::equal(found->args, type->args);
  switch (type->kind) {
    case TypeKind::kOptional:
      if (auto cost = CoercionCost(context, value, type->element())) {
        return *cost + kWrapCost;
      }
      break;
    case TypeKind::kView:
      if (has_elements) return kExactCost;
      break;
    case TypeKind::kVec:
      if (has_elements && IsArrayLiteral(value)) return kWrapCost;
      break;
    case TypeKind::kDyn:
      if (!found->Is(TypeKind::kVoid) &&
          Implements(context, found, *type->trait, type->args)) {
        return kDynCost;
      }
      break;
    default:
      break;
  }
  return std::nullopt;
}

Expr* Coerce(Body& body, Expr* value, const Type* type) {
  if (value->type == type || value->type->IsError()) return value;
  if (type->IsError()) return body.make.Error(value->span);
  if (!CoercionCost(body.context, value, type)) {
    return ReportMismatch(body, value, type);
  }
  if (PointerConversionCost(value->type, type)) {
    return body.make.Op(Operation::kAlias, type, value, value->span);
  }
  if (ScalarPointee(value->type) == type) return ReadThrough(body, value);
  switch (type->kind) {
    case TypeKind::kOptional:
      return body.make.Some(Coerce(body, value, type->element()));
    case TypeKind::kView:
      return ViewOf(body, value);
    case TypeKind::kVec:
      return MakeVec(body, type, llvm::cast<OperationExpr>(value)->operands,
                     value->span);
    default:
      return MakeDyn(body, value, type);
  }
}

Expr* ViewOf(Body& body, Expr* value) {
  if (!value->type->Is(TypeKind::kArray)) return value;
  if (const auto* place = llvm::dyn_cast<AccessExpr>(value)) {
    return PointeeView(body, *place);
  }
  Pin(value);
  return body.make.Op(Operation::kView, ViewedType(body.types, value->type),
                      value, value->span);
}

const Type* ViewedType(TypeStore& types, const Type* type) {
  return type->Is(TypeKind::kArray)
             ? types.Container(TypeKind::kView, type->element())
             : type;
}

}  // namespace refract::check
