// The values that nobody wrote: `default`, and what is left out.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

/// What the keyword `default` is as a `type`.
Expr* MakeDefault(Body& body, const Type* type, Span span);

/// The value of a field that a literal leaves out, or null if `type` has none.
/// Unlike `default`, it may hold an enum or a slice.
Expr* FindZero(Body& body, const Type* type, Span span);

/// Whether a variable of `type` needs no initialiser to be an empty collection.
bool StartsEmpty(const Type* type);

/// What a variable of `type` starts as when it has no initialiser, or null if
/// it starts unassigned.
Expr* MakeInitial(Body& body, const Type* type, Span span);

}  // namespace refract::check
