// `x[i]` and `x[a..b]`.

#pragma once

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/arguments.h"

namespace refract::check {

Expr* CheckIndex(Body& body, const ast::IndexExpr& syntax);
Expr* CheckSlice(Body& body, const ast::SliceExpr& syntax);

/// `base[index]` for any type of base.
Expr* MakeIndex(Body& body, Expr* base, Argument index, Span span);

/// The pack that `syntax` names, or null.
const Local* FindPack(const Body& body, const ast::Expr& syntax);

}  // namespace refract::check
