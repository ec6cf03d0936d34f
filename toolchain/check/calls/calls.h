// Decides what the callee of a written call is: a closure, a type, a variant,
// something built in, or a set of overloads.

#pragma once

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

Expr* CheckCall(Body& body, const ast::CallExpr& syntax, const Type* hint);
/// The same, for a `site` that has only its hint and its timing.
Expr* CheckCall(Body& body, const ast::CallExpr& syntax, CallSite& site);

/// Calls the method or reads the property of the first argument.
Expr* CallMethod(Body& body, CallSite& site);

}  // namespace refract::check
