#include "toolchain/check/body/pointers.h"

#include <bit>

#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/plain_data.h"

namespace refract::check {
namespace {

AccessExpr* NewAccess(Body& body, Access access, const Type* type,
                      llvm::ArrayRef<Expr*> operands, Span span) {
  auto* node = body.make.New<AccessExpr>(type, span);
  node->access = access;
  node->operands = body.make.Keep(operands);
  return node;
}

}  // namespace

const Type* ScalarPointee(const Type* type) {
  return type->IsTypedPointer() && type->element()->IsWord() ? type->element()
                                                             : nullptr;
}

const Type* OperandType(const Type* type) {
  const Type* pointee = ScalarPointee(type);
  return pointee ? pointee : type;
}

Expr* ReadThrough(Body& body, Expr* value) {
  const Type* pointee = ScalarPointee(value->type);
  if (!pointee) return value;
  return MakeAccess(body, AccessKind::kLoad, pointee, value, value->span);
}

AccessExpr* MakeAccess(Body& body, AccessKind kind, const Type* type,
                       llvm::ArrayRef<Expr*> operands, Span span) {
  const Type* pointer = operands.front()->type;
  uint32_t align = LayoutOf(body.context, pointer->element()).align;
  return NewAccess(body,
                   {.kind = kind,
                    .align = static_cast<uint8_t>(align),
                    .is_volatile = pointer->HasMode(kPointerVolatile)},
                   type, operands, span);
}

Expr* PointeeField(Body& body, Expr* pointer, uint32_t index, Span span) {
  const Type* owner = pointer->type->element();
  // The error is that of the pointer's type.
  if (!owner->members.is_flat) return body.make.Error(span);
  CheckFieldVisible(body, owner, index, span);
  const Type* type = owner->members.fields[index].type;
  Expr* offset =
      body.make.Int(LayoutOf(body.context, owner).offsets[index], span);
  Expr* address = body.make.CallBuiltin(
      Builtin::kOffset, body.types.Pointer(type, pointer->type->size),
      {pointer, offset}, span);
  if (type->Is(TypeKind::kStruct)) return address;

  AccessExpr* place = MakeAccess(body, AccessKind::kLoad, type, address, span);
  if (owner->decl->struct_syntax->is_packed) place->access.align = 1;
  place->is_place = true;
  place->is_writable = pointer->type->HasMode(kPointerMut);
  return place;
}

Expr* PointeeElement(Body& body, const AccessExpr& array, Expr* index,
                     Span span) {
  TreeBuilder& make = body.make;
  const Type* type = array.type->element();
  Expr* address =
      make.CallBuiltin(Builtin::kStep, body.types.Ptr(),
                       {array.operands.front(),
                        make.Op(Operation::kCheckedIndex, body.types.Int(),
                                index, span, array.type->size),
                        make.Int(LayoutOf(body.context, type).size, span)},
                       span);
  AccessExpr* place = NewAccess(body, array.access, type, address, span);
  place->is_place = true;
  place->is_writable = array.is_writable;
  return place;
}

Expr* PointeeView(Body& body, const AccessExpr& array) {
  if (array.access.is_volatile) {
    return body.Fail(
        array.span,
        "a volatile array has no view; index it, or copy it to a variable");
  }
  return body.make.CallBuiltin(
      Builtin::kViewAt, ViewedType(body.types, array.type),
      {array.operands.front(), body.make.Int(array.type->size, array.span)},
      array.span);
}

bool CheckWritable(Body& body, const AccessExpr& place) {
  if (place.is_writable) return true;
  body.context.Error(place.span, "cannot write through a read-only pointer")
      .Note({}, "that takes a `Ptr<mut T>`");
  return false;
}

std::optional<unsigned> PointerConversionCost(const Type* from,
                                              const Type* to) {
  if (from->Is(TypeKind::kOptional) && to->Is(TypeKind::kOptional)) {
    return PointerConversionCost(from->element(), to->element());
  }
  if (!from->IsTypedPointer() || !to->Is(TypeKind::kPtr)) return std::nullopt;
  if (!to->IsTypedPointer()) {
    return from->size == kPointerMut ? std::optional(kOpaqueCost)
                                     : std::nullopt;
  }
  bool is_weaker =
      from->element() == to->element() &&
      (from->HasMode(kPointerMut) || !to->HasMode(kPointerMut)) &&
      (to->HasMode(kPointerVolatile) || !from->HasMode(kPointerVolatile));
  if (!is_weaker) return std::nullopt;
  return std::popcount(from->size ^ to->size) * kModeCost;
}

}  // namespace refract::check
