// Runs the typed tree while compiling, for constants. Arithmetic is exact: only
// `as` drops bits.

#pragma once

#include <optional>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// The exact value of an integer, `Bool`, `Char` or plain enum. If there is
/// none, that is reported at `expr`, which is `what` ("a constant").
std::optional<llvm::APInt> Evaluate(Context& context, const Expr* expr,
                                    llvm::StringRef what);

/// The value of integer constants joined by `+`, `-` and `*`, if nothing wraps.
std::optional<llvm::APInt> FoldArithmetic(const Expr* expr);

}  // namespace refract::check
