// Number literals, and the expressions that take their type from where they
// stand.

#pragma once

#include <cstdint>
#include <optional>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "toolchain/check/body/body.h"

namespace refract::check {

const ast::Expr& WithoutParens(const ast::Expr& syntax);

Openness OpennessOf(Context& context, const ast::Expr& syntax);

/// A number as written, with the `-` before it.
struct NumberLiteral {
  const ast::Expr* magnitude = nullptr;
  bool is_negative = false;
};

std::optional<NumberLiteral> AsNumberLiteral(const ast::Expr& syntax);

/// The value of an integer literal, unless no type is wide enough for it.
std::optional<llvm::APInt> ExactValue(const NumberLiteral& literal);

/// The nearest value of the float type `type` to a float literal.
llvm::APFloat NearestValue(const NumberLiteral& literal, const Type* type);

/// Text as a number of `type`, by the rules of the library's `parseInt` and
/// `parseFloat`.
std::optional<llvm::APInt> ParseInteger(llvm::StringRef text, const Type* type);
std::optional<llvm::APFloat> ParseFloat(llvm::StringRef text, const Type* type);

Expr* CheckNumberLiteral(Body& body, const NumberLiteral& literal,
                         const Type* hint, Span span);

Expr* FloatConstant(Body& body, const Type* type, const llvm::APFloat& value,
                    Span span);

}  // namespace refract::check
