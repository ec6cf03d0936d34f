// `return`, and the result type of a body that does not write one.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckReturn(Body& body, const ast::ReturnStmt& syntax);

/// The expression that ends a closure, which is returned if it has a value.
Expr* CheckLastValue(Body& body, const ast::Expr& syntax);

/// Gives the instance the result type that its returns agree on.
void InferResult(Body& body);

}  // namespace refract::check
