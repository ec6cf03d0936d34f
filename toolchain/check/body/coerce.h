// The few conversions that happen without a cast.

#pragma once

#include <optional>

#include "toolchain/check/body/body.h"

namespace refract::check {

/// How far an argument is from a parameter's type. A call prefers the overload
/// with the lowest sum.
enum Cost : unsigned {
  kExactCost = 0,
  /// A literal that takes another type than `Int` or `Float`.
  kLiteralCost = 1,
  /// For each mode in which a pointer differs.
  kModeCost = 1,
  /// To an optional, or an array literal to a `Vec`.
  kWrapCost = 2,
  kDynCost = 3,
  /// From a typed pointer to `Ptr`.
  kOpaqueCost = 3,
  /// A literal that is too large, which is reported if nothing else fits.
  kOverflowCost = 1000,
  /// From a pointer to its scalar. Any overload that needs none is preferred.
  kReadThroughCost = 1'000'000,
};

/// What it takes for `value` to stand as a `type`, if it can.
std::optional<unsigned> CoercionCost(Context& context, const Expr* value,
                                     const Type* type);

/// `value` as a `type`, or an error.
Expr* Coerce(Body& body, Expr* value, const Type* type);

/// A view of an array, and anything else as it is.
Expr* ViewOf(Body& body, Expr* value);

/// The type of `ViewOf` a value of `type`.
const Type* ViewedType(TypeStore& types, const Type* type);

}  // namespace refract::check
