// The syntax that builds strings, as calls of the library.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckInterpolation(Body& body, const ast::InterpolationExpr& syntax);

/// One string of all the `parts`, which are strings.
Expr* Concatenate(Body& body, llvm::ArrayRef<Expr*> parts, Span span);

}  // namespace refract::check
