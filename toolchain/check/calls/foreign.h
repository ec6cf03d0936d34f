// Calls of C functions. Strings, arrays and structs become pointers here, so
// that later phases pass scalars alone.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/body/body.h"

namespace refract::check {

/// Checks the types and contracts of an `extern fn`.
void ValidateForeign(Context& context, const Function& function);

/// The `extern fn` with the types that C sees.
Instance& DeclareForC(Body& body, const Instance& function);

/// `args` have the types of `callee`'s parameters; a C variadic has more.
Expr* CallForeign(Body& body, Instance& callee, llvm::ArrayRef<Expr*> args,
                  Span span);

}  // namespace refract::check
