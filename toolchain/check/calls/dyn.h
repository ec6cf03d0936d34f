// `dyn Trait`: a borrowed value with a table of its methods.

#pragma once

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

/// `value`, whose type implements the trait, as the type `dyn`.
Expr* MakeDyn(Body& body, Expr* value, const Type* dyn);

/// Calls through the table of the `dyn` value that is the first argument. Null
/// if the table has no such method.
Expr* CallDyn(Body& body, CallSite& site);

}  // namespace refract::check
