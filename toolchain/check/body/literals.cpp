#include "toolchain/check/body/literals.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/exact.h"

namespace refract::check {
namespace {

bool IsNumber(Openness openness) {
  return openness == Openness::kShifted || openness == Openness::kInteger ||
         openness == Openness::kFloat;
}

Openness OpennessOfBinary(Context& context, const ast::BinaryExpr& binary) {
  if (binary.op >= ast::BinaryOp::kEqual) return Openness::kClosed;
  Openness left = OpennessOf(context, *binary.left);
  if (!IsNumber(left)) return Openness::kClosed;
  Openness right = OpennessOf(context, *binary.right);
  if (IsShift(binary.op) && right == Openness::kClosed) {
    return Openness::kShifted;
  }
  return IsNumber(right) ? std::min(left, right) : Openness::kClosed;
}

/// The digits of a literal in base 2, 8 or 16, each put straight in its place.
llvm::APInt PlaceDigits(llvm::StringRef digits, unsigned bits_per_digit) {
  llvm::APInt value((digits.size() * bits_per_digit) + 1, 0);
  for (auto [position, digit] : llvm::enumerate(llvm::reverse(digits))) {
    value.insertBits(llvm::hexDigitValue(digit), position * bits_per_digit,
                     bits_per_digit);
  }
  return value;
}

}  // namespace

const ast::Expr& WithoutParens(const ast::Expr& syntax) {
  const ast::Expr* inner = &syntax;
  while (const auto* paren = llvm::dyn_cast<ast::ParenExpr>(inner)) {
    inner = paren->inner;
  }
  return *inner;
}

Openness OpennessOf(Context& context, const ast::Expr& syntax) {
  const ast::Expr& bare = WithoutParens(syntax);
  switch (bare.kind) {
    case ast::ExprKind::kInt:
      return Openness::kInteger;
    case ast::ExprKind::kFloat:
      return Openness::kFloat;
    case ast::ExprKind::kNone:
      return Openness::kNone;
    case ast::ExprKind::kArray:
      return llvm::cast<ast::ArrayExpr>(bare).elements.empty()
                 ? Openness::kEmptyList
                 : Openness::kClosed;
    case ast::ExprKind::kUnary: {
      const auto& unary = llvm::cast<ast::UnaryExpr>(bare);
      Openness operand = OpennessOf(context, *unary.operand);
      return IsNumber(operand) && unary.op != ast::UnaryOp::kNot
                 ? operand
                 : Openness::kClosed;
    }
    case ast::ExprKind::kBinary: {
      // Each level of a chain of operators asks about the level below.
      auto known = context.openness.find(&bare);
      if (known != context.openness.end()) return known->second;
      Openness found =
          OpennessOfBinary(context, llvm::cast<ast::BinaryExpr>(bare));
      return context.openness[&bare] = found;
    }
    default:
      return Openness::kClosed;
  }
}

std::optional<NumberLiteral> AsNumberLiteral(const ast::Expr& syntax) {
  NumberLiteral literal = {&WithoutParens(syntax)};
  const auto* unary = llvm::dyn_cast<ast::UnaryExpr>(literal.magnitude);
  if (unary && unary->op == ast::UnaryOp::kNegate) {
    literal = {&WithoutParens(*unary->operand), true};
  }
  if (!llvm::isa<ast::IntExpr, ast::FloatExpr>(literal.magnitude)) {
    return std::nullopt;
  }
  return literal;
}

std::optional<llvm::APInt> ExactValue(const NumberLiteral& literal) {
  const auto& syntax = *llvm::cast<ast::IntExpr>(literal.magnitude);
  llvm::StringRef digits = syntax.digits.ltrim('0');
  if (digits.empty()) return exact::Of(0);
  llvm::APInt magnitude;
  if (syntax.radix == 10) {
    if (digits.size() > limits::kDecimalDigits) return std::nullopt;
    digits.getAsInteger(10, magnitude);
  } else {
    if (digits.size() > limits::kIntegerBits) return std::nullopt;
    magnitude = PlaceDigits(digits, llvm::Log2_32(syntax.radix));
  }
  llvm::APInt value = exact::Of(magnitude, /*is_signed=*/false);
  return literal.is_negative ? exact::Negate(value) : value;
}

llvm::APFloat NearestValue(const NumberLiteral& literal, const Type* type) {
  llvm::APFloat value(SemanticsOf(type));
  llvm::cantFail(value.convertFromString(
      llvm::cast<ast::FloatExpr>(literal.magnitude)->text,
      llvm::APFloat::rmNearestTiesToEven));
  return literal.is_negative ? -value : value;
}

std::optional<llvm::APInt> ParseInteger(llvm::StringRef text,
                                        const Type* type) {
  bool is_negative = type->is_signed && text.consume_front("-");
  if (!is_negative) text.consume_front("+");
  if (text.empty() || !llvm::all_of(text, llvm::isDigit)) return std::nullopt;
  ast::IntExpr digits;
  digits.digits = text;
  std::optional<llvm::APInt> value = ExactValue({&digits, is_negative});
  return value && exact::Fits(*value, type) ? value : std::nullopt;
}

std::optional<llvm::APFloat> ParseFloat(llvm::StringRef text,
                                        const Type* type) {
  bool is_negative = text.consume_front("-");
  if (!is_negative) text.consume_front("+");
  std::string digits = text.lower();
  auto is = [&](const char* form) { return llvm::Regex(form).match(digits); };
  const llvm::fltSemantics& semantics = SemanticsOf(type);
  if (is("^inf(inity)?$")) return llvm::APFloat::getInf(semantics, is_negative);
  if (is(R"(^nan(\([a-z0-9_]*\))?$)")) {
    return llvm::APFloat::getNaN(semantics, is_negative);
  }
  if (is(R"(^0x([0-9a-f]+\.?[0-9a-f]*|\.[0-9a-f]+)(p[-+]?[0-9]+)?$)")) {
    if (!llvm::is_contained(digits, 'p')) digits += "p0";
  } else if (!is(R"(^([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?$)")) {
    return std::nullopt;
  }
  llvm::APFloat value(semantics, digits);
  // Text for a finite number has to fit.
  if (value.isInfinity()) return std::nullopt;
  return is_negative ? -value : value;
}

Expr* CheckNumberLiteral(Body& body, const NumberLiteral& literal,
                         const Type* hint, Span span) {
  const Type* type = hint ? hint->WithoutOptional() : body.types.Void();
  if (type->IsError()) return body.make.Error(span);
  if (llvm::isa<ast::FloatExpr>(literal.magnitude)) {
    if (!type->Is(TypeKind::kFloat)) type = body.types.Float();
    return FloatConstant(body, type, NearestValue(literal, type), span);
  }
  if (!type->Is(TypeKind::kInt)) type = body.types.Int();
  std::optional<llvm::APInt> value = ExactValue(literal);
  if (!value) return body.Fail(span, "this literal has too many digits");
  if (exact::Fits(*value, type)) return body.make.Scalar(type, *value, span);
  body.context
      .Error(span, "the literal {0} does not fit `{1}`", exact::Text(*value),
             type)
      .Note({}, "`{0}` goes from {1} to {2}", NameOf(type),
            exact::Text(exact::Min(type)), exact::Text(exact::Max(type)));
  return body.make.Error(span);
}

Expr* FloatConstant(Body& body, const Type* type, const llvm::APFloat& value,
                    Span span) {
  return body.make.Scalar(type, value.bitcastToAPInt(), span);
}

}  // namespace refract::check
