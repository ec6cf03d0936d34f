// Unary and binary operators.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckUnary(Body& body, const ast::UnaryExpr& syntax, const Type* hint);
Expr* CheckBinary(Body& body, const ast::BinaryExpr& syntax, const Type* hint);

/// Applies an operator other than `??` to checked operands. Errors point at
/// `op_span`.
Expr* ApplyBinary(Body& body, ast::BinaryOp op, Expr* left, Expr* right,
                  Span op_span);

}  // namespace refract::check
