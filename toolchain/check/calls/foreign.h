// Calls of C functions. Strings and arrays become pointers here, so that later
// phases see scalars alone.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/body/body.h"

namespace refract::check {

/// Checks the types and contracts of an `extern fn`.
void ValidateForeign(Context& context, const Function& function);

/// `args` have the types of `callee`'s parameters; a C variadic has more.
Expr* CallForeign(Body& body, Instance& callee, llvm::ArrayRef<Expr*> args,
                  Span span);

}  // namespace refract::check
