// Checks a whole body: that of a function's instance, or of a closure.

#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "toolchain/check/context.h"

namespace refract::check {

class Body;

/// Does nothing if it has been started before. The instance's `body` stays null
/// if it has an error.
void CheckFunctionBody(Context& context, Instance& instance);

Expr* CheckClosure(Body& body, const ast::ClosureExpr& syntax);

/// A closure whose block `check_block` gives. Its result is inferred.
Expr* MakeClosure(Body& body, ast::List<ast::Param> params, Span span,
                  llvm::function_ref<Expr*(Body& inner)> check_block);

}  // namespace refract::check
