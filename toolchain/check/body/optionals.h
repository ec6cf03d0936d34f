// The operators that open an optional or a `Result`: `??` and the postfix `?`.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckCoalesce(Body& body, const ast::BinaryExpr& syntax);
Expr* CheckTry(Body& body, const ast::TryExpr& syntax);

}  // namespace refract::check
