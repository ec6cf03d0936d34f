// The literals of arrays, vectors and maps.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/body/body.h"

namespace refract::check {

/// A `Vec` where one is expected, and otherwise an array.
Expr* CheckArrayLiteral(Body& body, const ast::ArrayExpr& syntax,
                        const Type* hint);

Expr* CheckMapLiteral(Body& body, const ast::BraceExpr& syntax,
                      const Type* hint);

/// A new `Vec` of that type, with copies of `elements`.
Expr* MakeVec(Body& body, const Type* type, llvm::ArrayRef<Expr*> elements,
              Span span);

}  // namespace refract::check
