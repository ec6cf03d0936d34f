// The type and value of a global, worked out on first use.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

void ResolveGlobal(Context& context, const Global& global);

/// A scalar or string that cannot change is read as its value.
Expr* ReadGlobal(Body& body, const Global& global, Span span);

}  // namespace refract::check
