#include "toolchain/check/body/casts.h"

#include <optional>
#include <string>

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/members.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

using ast::BinaryOp;
using llvm::APFloat;
using llvm::APInt;

APFloat ToFloat(const APInt& value, const Type* type,
                llvm::RoundingMode rounding) {
  APFloat result(SemanticsOf(type));
  result.convertFromAPInt(value, /*IsSigned=*/true, rounding);
  return result;
}

/// The largest value of a float type, as an exact integer.
APInt LargestOf(const Type* type) {
  const llvm::fltSemantics& semantics = SemanticsOf(type);
  llvm::APSInt largest(APFloat::semanticsMaxExponent(semantics) + 2,
                       /*isUnsigned=*/false);
  bool is_exact = false;
  APFloat::getLargest(semantics).convertToInteger(
      largest, APFloat::rmTowardZero, &is_exact);
  return exact::Of(largest, /*is_signed=*/true);
}

/// One cast. Its methods give null where the language has no such cast.
class Caster {
 public:
  Caster(Body& body, Span span)
      : body_(body), make_(body.make), types_(body.types), span_(span) {}

  Expr* Cast(Expr* value, const Type* to) {
    const Type* from = value->type;
    if (to->Is(TypeKind::kOptional)) return TryCast(value, to->element());
    if (to->Is(TypeKind::kString)) {
      if (from == to) return make_.Op(Operation::kAlias, to, value, span_);
      if (!from->IsScalar() || from->Is(TypeKind::kPtr) || from->decl) {
        return nullptr;
      }
      return CallLibrary(body_, "toString", value, span_);
    }
    if (from->Is(TypeKind::kEnum) && to->Is(TypeKind::kInt)) {
      return make_.Convert(AsInteger(value), to);
    }
    bool is_from_code = from->Is(TypeKind::kBool) || from->Is(TypeKind::kChar);
    if ((from == to && from->IsScalar()) ||
        (from->IsNumber() && to->IsNumber()) ||
        (is_from_code && to->Is(TypeKind::kInt)) ||
        (from->Is(TypeKind::kInt) && to->Is(TypeKind::kChar))) {
      return make_.Op(from == to ? Operation::kAlias : Operation::kConvert, to,
                      value, span_);
    }
    return nullptr;
  }

  /// A literal is not held to any type on the way: its exact value converts.
  Expr* CastLiteral(const NumberLiteral& literal, const Type* to) {
    const Type* target = to->WithoutOptional();
    if (llvm::isa<ast::FloatExpr>(literal.magnitude)) {
      if (!to->Is(TypeKind::kFloat)) return nullptr;
      return FloatConstant(body_, to, NearestValue(literal, to), span_);
    }
    std::optional<APInt> value = ExactValue(literal);
    if (!value) return nullptr;
    if (to->Is(TypeKind::kInt) || to->Is(TypeKind::kChar)) {
      return make_.Scalar(to, *value, span_);
    }
    if (to->Is(TypeKind::kFloat)) {
      return FloatConstant(
          body_, to, ToFloat(*value, to, APFloat::rmNearestTiesToEven), span_);
    }
    if (target->Is(TypeKind::kInt) && !exact::Fits(*value, target)) {
      return make_.Zero(to, span_);
    }
    // Any other cast starts from a type that holds the value.
    const Type* roomy =
        types_.Integer(llvm::PowerOf2Ceil(std::max(value->getSignificantBits(),
                                                   types_.Int()->size)),
                       /*is_signed=*/true);
    return Cast(make_.Scalar(roomy, *value, span_), to);
  }

  /// Parses a string literal now, as the library would at run time.
  Expr* ParseLiteral(llvm::StringRef text, const Type* to) {
    if (to->Is(TypeKind::kBool)) {
      if (text.equals_insensitive("true") || text.equals_insensitive("false")) {
        return make_.Bool(text.equals_insensitive("true"), span_);
      }
    } else if (to->Is(TypeKind::kFloat)) {
      if (std::optional<APFloat> value = ParseFloat(text, to)) {
        return FloatConstant(body_, to, *value, span_);
      }
    } else if (std::optional<APInt> value = ParseInteger(text, to)) {
      return make_.Scalar(to, *value, span_);
    }
    return body_.Fail(span_, "this text is not a value of `{0}`", to);
  }

  Expr* ClampToInt(Expr* value) {
    const Type* to = types_.Int();
    Statements before;
    Expr* held = body_.Hold(value, before);
    Expr* result = make_.Convert(held, to);
    for (const auto& [op, limit] :
         {std::pair(BinaryOp::kLess, exact::Min(to)),
          std::pair(BinaryOp::kGreater, exact::Max(to))}) {
      if (!exact::Fits(limit, value->type)) continue;
      result = make_.IfValue(to, Test(held, op, limit),
                             make_.Scalar(to, limit, span_), result, span_);
    }
    return make_.After(before, result);
  }

 private:
  /// The number of an enum, `Bool` or `Char`.
  Expr* AsInteger(Expr* value) {
    const Type* type = value->type;
    if (!type->Is(TypeKind::kEnum)) {
      return make_.Convert(value, types_.Integer(8, /*is_signed=*/false));
    }
    const Type* number = MembersOf(body_.context, type).representation;
    return type->IsPlainEnum()
               ? make_.Convert(value, number)
               : make_.Op(Operation::kTag, number, value, span_);
  }

  Expr* Test(Expr* value, BinaryOp op, const APInt& limit) {
    return make_.Binary(op, value, make_.Scalar(value->type, limit, span_),
                        span_);
  }

  Expr* Test(Expr* value, BinaryOp op, const APFloat& limit) {
    return make_.Binary(op, value,
                        FloatConstant(body_, value->type, limit, span_), span_);
  }

  Expr* Both(Expr* left, Expr* right) {
    return make_.Binary(BinaryOp::kAnd, left, right, span_);
  }

  Expr* IsBetween(Expr* integer, const APInt& low, const APInt& high) {
    Expr* test = make_.Bool(true, span_);
    if (exact::Compare(low, exact::Min(integer->type)) > 0) {
      test = Test(integer, BinaryOp::kGreaterEqual, low);
    }
    if (exact::Compare(high, exact::Max(integer->type)) < 0) {
      test = Both(test, Test(integer, BinaryOp::kLessEqual, high));
    }
    return test;
  }

  Expr* IsVariantNumber(Expr* integer, const Type* plain_enum) {
    const Members& members = MembersOf(body_.context, plain_enum);
    Expr* test = make_.Bool(false, span_);
    for (const Variant& variant : members.variants) {
      APInt number =
          exact::Of(variant.number, members.representation->is_signed);
      if (!exact::Fits(number, integer->type)) continue;
      test = make_.Binary(BinaryOp::kOr, test,
                          Test(integer, BinaryOp::kEqual, number), span_);
    }
    return test;
  }

  /// Whether a float is a whole number within the integer type `to`. Its limits
  /// are powers of two, which a float holds exactly unless they overflow.
  Expr* IsWholeIn(Expr* value, const Type* to) {
    const Type* from = value->type;
    APFloat low = ToFloat(exact::Min(to), from, APFloat::rmTowardZero);
    APFloat past = ToFloat(exact::Add(exact::Max(to), exact::Of(1)), from,
                           APFloat::rmTowardPositive);
    Expr* round_trip = make_.Convert(make_.Convert(value, to), from);
    return Both(Both(Test(value, BinaryOp::kGreaterEqual, low),
                     Test(value, BinaryOp::kLess, past)),
                make_.Binary(BinaryOp::kEqual, round_trip, value, span_));
  }

  Expr* IsWithinFloat(Expr* value, const Type* to) {
    const Type* from = value->type;
    APInt largest = LargestOf(to);
    if (from->Is(TypeKind::kInt)) {
      return IsBetween(value, exact::Negate(largest), largest);
    }
    if (exact::Compare(LargestOf(from), largest) <= 0) {
      return make_.Bool(true, span_);
    }
    APFloat limit = ToFloat(largest, from, APFloat::rmTowardZero);
    return Both(make_.Not(Test(value, BinaryOp::kGreater, limit)),
                make_.Not(Test(value, BinaryOp::kLess, -limit)));
  }

  /// Whether a number keeps its value as a `to`.
  Expr* Survives(Expr* value, const Type* to) {
    if (to->Is(TypeKind::kFloat)) return IsWithinFloat(value, to);
    if (value->type->Is(TypeKind::kFloat)) {
      return to->Is(TypeKind::kInt) ? IsWholeIn(value, to) : nullptr;
    }
    if (to->IsPlainEnum()) return IsVariantNumber(value, to);
    if (to->Is(TypeKind::kChar)) to = types_.Integer(8, /*is_signed=*/false);
    if (!to->Is(TypeKind::kInt)) return nullptr;
    return IsBetween(value, exact::Min(to), exact::Max(to));
  }

  Expr* Parse(Expr* text, const Type* to) {
    if (!to->IsNumber() && !to->Is(TypeKind::kBool)) return nullptr;
    llvm::StringRef name =
        llvm::StringRef("parse" + NameOf(to)).copy(body_.context.program.arena);
    bool has_parser = llvm::any_of(
        Declarations(body_.context.function_names, name),
        [](const Function* function) { return function->module->is_library; });
    return has_parser ? CallLibrary(body_, name, text, span_) : nullptr;
  }

  Expr* TryCast(Expr* value, const Type* to) {
    const Type* from = value->type;
    const Type* optional = types_.Optional(to);
    if (from->WithoutOptional() == to) {
      if (!to->IsScalar() && !to->Is(TypeKind::kString)) return nullptr;
      return make_.Op(Operation::kAlias, optional,
                      from == to ? make_.Some(value) : value, span_);
    }
    if (from->Is(TypeKind::kString)) return Parse(value, to);

    Statements before;
    Expr* test = nullptr;
    Expr* result = nullptr;
    if (from->Is(TypeKind::kOptional)) {
      value = body_.Hold(value, before);
      test = make_.IsSome(value);
      result = TryCast(make_.Unwrap(value), to);
    } else if (from->IsNumber()) {
      value = body_.Hold(value, before);
      test = Survives(value, to);
      result = make_.Some(make_.Convert(value, to));
    } else if (from->IsScalar() && !from->Is(TypeKind::kPtr) &&
               to->Is(TypeKind::kInt)) {
      return TryCast(AsInteger(value), to);
    }
    if (!test || !result) return nullptr;
    return make_.After(before,
                       make_.IfValue(optional, test, result,
                                     make_.Zero(optional, span_), span_));
  }

  Body& body_;
  TreeBuilder& make_;
  TypeStore& types_;
  Span span_;
};

Expr* ReportCast(Body& body, const Type* from, const Type* to, Span span) {
  Diagnostic& error =
      body.context.Error(span, "`{0}` cannot be cast to `{1}`", from, to);
  bool may_fail = (from->Is(TypeKind::kInt) && to->IsPlainEnum()) ||
                  (from->Is(TypeKind::kString) && to->IsNumber());
  if (may_fail) {
    error.Note({}, "write `as {0}?`, which gives `none` when it fails",
               NameOf(to));
  } else if (from->IsNumber() && to->Is(TypeKind::kBool)) {
    error.Note({}, "compare it with zero");
  }
  return body.make.Error(span);
}

}  // namespace

Expr* CheckCast(Body& body, const ast::CastExpr& syntax) {
  const Type* to = ResolveType(body.context, body.scope, *syntax.type);
  if (to->IsError()) return body.make.Error(syntax.span);
  Caster caster(body, syntax.span);
  if (std::optional<NumberLiteral> literal = AsNumberLiteral(*syntax.operand)) {
    if (Expr* cast = caster.CastLiteral(*literal, to)) return cast;
  }
  Expr* value = CheckValue(body, *syntax.operand);
  if (value->type->IsError()) return value;
  if (const auto* text =
          llvm::dyn_cast<ast::StringExpr>(&WithoutParens(*syntax.operand));
      text && (to->IsNumber() || to->Is(TypeKind::kBool))) {
    return caster.ParseLiteral(text->value, to);
  }
  Expr* cast = caster.Cast(value, to);
  return cast ? cast : ReportCast(body, value->type, to, syntax.span);
}

Expr* ClampToInt(Body& body, Expr* value) {
  if (value->type == body.types.Int() || value->type->IsError()) return value;
  return Caster(body, value->span).ClampToInt(value);
}

}  // namespace refract::check
