#include "toolchain/check/body/indexing.h"

#include "toolchain/check/body/casts.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/calls.h"
#include "toolchain/check/evaluate.h"
#include "toolchain/check/exact.h"

namespace refract::check {
namespace {

Expr* RequireInteger(Body& body, Expr* index) {
  if (index->type->Is(TypeKind::kInt) || index->type->IsError()) return index;
  return body.Fail(index->span, "an index must be an integer, found `{0}`",
                   index->type);
}

Expr* IndexPack(Body& body, const Local& pack, const ast::IndexExpr& syntax) {
  std::optional<NumberLiteral> literal = AsNumberLiteral(*syntax.index);
  std::optional<llvm::APInt> position;
  if (literal && llvm::isa<ast::IntExpr>(literal->magnitude)) {
    position = ExactValue(*literal);
  }
  if (!position) {
    return body.Fail(syntax.index->span,
                     "a pack's index must be an integer literal");
  }
  if (position->uge(pack.elements.size())) {
    return body.Fail(syntax.index->span,
                     "index {0} is out of range for a pack of length {1}",
                     exact::Text(*position), pack.elements.size());
  }
  return body.Read(pack.elements[position->getZExtValue()], syntax.span);
}

Expr* IndexElements(Body& body, Expr* base, Expr* index, Span span) {
  if (index->type->IsError()) return index;
  const Type* type = base->type;
  if (type->Is(TypeKind::kArray)) {
    if (std::optional<llvm::APInt> known = FoldArithmetic(index);
        known && (known->isNegative() || known->uge(type->size))) {
      return body.Fail(index->span,
                       "index {0} is out of range for an array of length {1}",
                       exact::Text(*known), type->size);
    }
  }
  if (const auto* array = llvm::dyn_cast<AccessExpr>(base)) {
    return PointeeElement(body, *array, index, span);
  }
  Expr* element =
      body.make.Op(Operation::kElement, type->element(), {base, index}, span);
  if (!element->type->IsMoveOnly()) ReachInPlace(body, element);
  return element;
}

/// An index as an `Int`. One that no `Int` holds stays out of range.
Expr* CheckBound(Body& body, const ast::Expr& syntax) {
  return ClampToInt(body, RequireInteger(body, CheckValue(body, syntax)));
}

/// One past `last`, short of wrapping.
Expr* OnePast(Body& body, Expr* last) {
  const Type* wide = body.types.Integer(64, /*is_signed=*/true);
  return ClampToInt(
      body, body.make.Binary(ast::BinaryOp::kAdd, body.make.Convert(last, wide),
                             body.make.Scalar(wide, exact::Of(1), last->span),
                             last->span));
}

}  // namespace

const Local* FindPack(const Body& body, const ast::Expr& syntax) {
  const auto* name = llvm::dyn_cast<ast::NameExpr>(&syntax);
  const Local* local = name ? body.Find(name->name) : nullptr;
  return local && local->is_pack ? local : nullptr;
}

Expr* CheckIndex(Body& body, const ast::IndexExpr& syntax) {
  if (const Local* pack = FindPack(body, *syntax.base)) {
    return IndexPack(body, *pack, syntax);
  }
  return MakeIndex(body, CheckValue(body, *syntax.base),
                   Argument(body.context, *syntax.index), syntax.span);
}

Expr* MakeIndex(Body& body, Expr* base, Argument index, Span span) {
  switch (base->type->kind) {
    case TypeKind::kError:
      ValueOf(body, index, base->type);
      return base;
    case TypeKind::kVec:
    case TypeKind::kSlice:
    case TypeKind::kArray:
    case TypeKind::kView:
      return IndexElements(body, base,
                           RequireInteger(body, ValueOf(body, index)), span);
    case TypeKind::kString:
      return CallLibrary(
          body, "charAt",
          {base, ClampToInt(body, RequireInteger(body, ValueOf(body, index)))},
          span);
    case TypeKind::kStruct:
    case TypeKind::kEnum:
    case TypeKind::kDyn: {
      CallSite site = SiteOf("at", base, span);
      site.args.push_back(index);
      site.has_receiver = true;
      Expr* element = IsLibraryType(base->type, "HashMap")
                          ? CallLibrary(body, site)
                          : CallMethod(body, site);
      if (auto* call = llvm::dyn_cast<CallExpr>(element)) {
        call->is_accessor = true;
      }
      return element;
    }
    case TypeKind::kPtr:
      body.context.Error(span, "`{0}` cannot be indexed", base->type)
          .Note({}, "a typed pointer is moved with `offset` or `advance`");
      return body.make.Error(span);
    default:
      return body.Fail(span, "`{0}` cannot be indexed", base->type);
  }
}

Expr* CheckSlice(Body& body, const ast::SliceExpr& syntax) {
  Expr* base = CheckValue(body, *syntax.base);
  Expr* low = CheckBound(body, *syntax.low);
  Expr* high = CheckBound(body, *syntax.high);
  const Type* type = base->type;
  if (type->IsError() || low->type->IsError() || high->type->IsError()) {
    return body.make.Error(syntax.span);
  }
  if (type->Is(TypeKind::kString)) {
    return CallLibrary(
        body, "slice",
        {base, low, syntax.inclusive ? OnePast(body, high) : high},
        syntax.span);
  }
  if (!type->Is(TypeKind::kVec) && !type->Is(TypeKind::kSlice)) {
    return body.Fail(syntax.span,
                     "only a `Vec`, a `Slice` or a `String` can be sliced, "
                     "found `{0}`",
                     type);
  }
  return body.make.Op(Operation::kSlice,
                      body.types.Container(TypeKind::kSlice, type->element()),
                      {base, low, high}, syntax.span, syntax.inclusive ? 1 : 0);
}

}  // namespace refract::check
