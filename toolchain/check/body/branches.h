// `if` and `match`, as statements and as values.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

/// The head of an `if` or `while`, with or without `let`.
struct Condition {
  /// Runs first.
  Statements setup;
  Expr* test = nullptr;
  /// Runs when `test` holds.
  Statements bindings;
};

/// Declares the pattern's names, if there is one, in the current scope.
Condition CheckCondition(Body& body, const ast::Pattern* pattern,
                         const ast::Expr& syntax);

/// An `if` of that type. `otherwise` may be null.
Expr* MakeBranch(Body& body, const Type* type, const Condition& condition,
                 Expr* then, Expr* otherwise, Span span);

Expr* CheckIf(Body& body, const ast::IfStmt& syntax);
Expr* CheckIfValue(Body& body, const ast::IfExpr& syntax, const Type* hint);
Expr* CheckMatch(Body& body, const ast::MatchStmt& syntax);
Expr* CheckMatchValue(Body& body, const ast::MatchExpr& syntax,
                      const Type* hint);

}  // namespace refract::check
