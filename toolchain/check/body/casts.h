// `x as T` and `x as T?`.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckCast(Body& body, const ast::CastExpr& syntax);

/// The `Int` that is nearest to an integer of any type.
Expr* ClampToInt(Body& body, Expr* value);

}  // namespace refract::check
