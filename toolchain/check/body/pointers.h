// Where a typed pointer stands for what it points at, and what it converts to.
//
// An address is always computed by builtins, with the offsets of plain_data.h,
// so only the access itself is a node of its own.

#pragma once

#include <cstdint>
#include <optional>

#include "toolchain/check/body/body.h"

namespace refract::check {

/// The scalar that a value of `type` may be read as, or null.
const Type* ScalarPointee(const Type* type);

/// That scalar, or else `type` itself.
const Type* OperandType(const Type* type);

/// What a pointer to a scalar points at, and any other value as it is.
Expr* ReadThrough(Body& body, Expr* value);

/// A plain access to the pointee of `pointer`, which gives a `type`.
AccessExpr* MakeAccess(Body& body, AccessKind kind, const Type* type,
                       llvm::ArrayRef<Expr*> operands, Span span);

/// `pointer.field`: a pointer if the field is a struct, and otherwise a place.
Expr* PointeeField(Body& body, Expr* pointer, uint32_t index, Span span);

/// `array[index]`, where `array` is such a place.
Expr* PointeeElement(Body& body, const AccessExpr& array, Expr* index,
                     Span span);

/// A view of such an array, where it lies.
Expr* PointeeView(Body& body, const AccessExpr& array);

/// Reports a place that was reached through a read-only pointer.
bool CheckWritable(Body& body, const AccessExpr& place);

/// What it takes for a pointer to stand as another, or an optional one as
/// another optional one.
std::optional<unsigned> PointerConversionCost(const Type* from, const Type* to);

}  // namespace refract::check
