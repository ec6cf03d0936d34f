// Values that are known while compiling: constants, the initialisers of
// globals, and the numbers inside types.

#pragma once

#include <optional>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

class Body;

/// The exact value of an integer expression that is `what` ("a width"), or
/// nothing after an error.
std::optional<llvm::APInt> EvaluateInteger(Context& context,
                                           const TypeScope& scope,
                                           const ast::Expr& syntax,
                                           llvm::StringRef what);

/// The `ConstantExpr` that a `const` stands for, or an error. `written` is its
/// type, or null.
Expr* CheckConstant(Body& body, const ast::Expr& syntax, const Type* written);

/// `value` with every scalar in it computed, if it is static data.
Expr* FoldStatic(Body& body, Expr* value);

/// A use of a constant.
Expr* CopyConstant(Body& body, const ConstantExpr& constant, Span span);

}  // namespace refract::check
