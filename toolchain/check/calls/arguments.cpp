#include "toolchain/check/calls/arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/traits.h"

namespace refract::check {
namespace {

bool NamesOnlyFieldsOf(const ast::BraceExpr& braces, const TypeDecl& decl) {
  return llvm::all_of(braces.entries, [&](const ast::BraceEntry& entry) {
    const auto* key = llvm::dyn_cast<ast::NameExpr>(entry.key);
    return key && llvm::any_of(decl.struct_syntax->fields,
                               [&](const ast::Field& field) {
                                 return field.name.text == key->name;
                               });
  });
}

std::optional<unsigned> CostOfNumber(Context& context, const Argument& arg,
                                     const Type* type) {
  const Type* own = OwnType(context, arg);
  if (type->Is(TypeKind::kDyn)) {
    if (!Implements(context, own, *type->trait, type->args)) {
      return std::nullopt;
    }
    return kDynCost;
  }
  if (type->kind != own->kind) return std::nullopt;
  std::optional<NumberLiteral> literal = AsNumberLiteral(*arg.syntax);
  if (literal && type->Is(TypeKind::kInt)) {
    std::optional<llvm::APInt> value = ExactValue(*literal);
    if (!value || !exact::Fits(*value, type)) return kOverflowCost;
  }
  return type == own ? kExactCost : kLiteralCost;
}

}  // namespace

Argument::Argument(Context& context, const ast::Expr& syntax)
    : syntax(&syntax),
      openness(OpennessOf(context, syntax)),
      span(syntax.span) {}

void AddArguments(Body& body, ast::List<const ast::Expr*> syntax,
                  Arguments& args) {
  for (const ast::Expr* arg : syntax) {
    if (llvm::isa<ast::DefaultExpr>(arg)) {
      args.emplace_back(body.Fail(
          arg->span, "`default` cannot be an argument; bind it with a type"));
      continue;
    }
    const auto* spread = llvm::dyn_cast<ast::SpreadExpr>(arg);
    if (!spread) {
      args.emplace_back(body.context, *arg);
      continue;
    }
    const Local* pack = body.Find(spread->pack.text);
    if (!pack || !pack->is_pack) {
      args.emplace_back(
          body.Fail(arg->span, "`{0}` is not a pack", spread->pack.text));
      continue;
    }
    for (Variable* element : pack->elements) {
      args.emplace_back(body.Read(element, arg->span));
    }
  }
}

Expr* ValueOf(Body& body, Argument& arg, const Type* hint) {
  if (!arg.value) arg.value = CheckValue(body, *arg.syntax, hint);
  return arg.value;
}

const Type* OwnType(Context& context, const Argument& arg) {
  if (arg.value) return ViewedType(context.types, arg.value->type);
  if (arg.openness == Openness::kInteger) return context.types.Int();
  return arg.openness == Openness::kFloat ? context.types.Float() : nullptr;
}

std::string Describe(Context& context, const Argument& arg) {
  const Type* type = arg.value ? arg.value->type : OwnType(context, arg);
  if (type) return NameOf(type);
  return arg.openness == Openness::kNone ? "none" : "[]";
}

bool HasShapeOf(Context& context, const Argument& arg, const Type* pattern) {
  const Type* shape = pattern->WithoutOptional();
  if (shape->Is(TypeKind::kParam) || shape->Is(TypeKind::kProjection) ||
      shape->Is(TypeKind::kDyn)) {
    return true;
  }
  const ast::Expr& syntax = WithoutParens(*arg.syntax);
  switch (syntax.kind) {
    case ast::ExprKind::kArray:
      return shape->IsArrayOrView() || shape->Is(TypeKind::kVec);
    case ast::ExprKind::kTuple:
      return shape->decl && shape->decl->is_tuple;
    case ast::ExprKind::kBrace:
      return IsLibraryType(shape, "HashMap") ||
             (shape->Is(TypeKind::kStruct) &&
              NamesOnlyFieldsOf(llvm::cast<ast::BraceExpr>(syntax),
                                *shape->decl));
    case ast::ExprKind::kNone:
      return shape != pattern;
    default:
      return !arg.IsOpen() || shape->kind == OwnType(context, arg)->kind;
  }
}

std::optional<unsigned> CostOf(Context& context, const Argument& arg,
                               const Type* type) {
  if (arg.value) return CoercionCost(context, arg.value, type);
  if (type->IsError()) return kExactCost;
  if (type->Is(TypeKind::kOptional)) {
    if (arg.openness == Openness::kNone) return kWrapCost;
    std::optional<unsigned> cost = CostOf(context, arg, type->element());
    return cost ? std::optional(*cost + kWrapCost) : std::nullopt;
  }
  if (OwnType(context, arg)) return CostOfNumber(context, arg, type);
  if (arg.openness == Openness::kEmptyList && type->Is(TypeKind::kVec)) {
    return kWrapCost;
  }
  return std::nullopt;
}

bool Infer(Context& context, const Type* pattern, const Argument& arg,
           llvm::MutableArrayRef<const Type*> solved) {
  pattern = context.types.Substitute(pattern, solved);
  const Type* type = OwnType(context, arg);
  if (!pattern->is_pattern || !type) return true;
  if (pattern->Is(TypeKind::kOptional) && !type->Is(TypeKind::kOptional)) {
    // Only an optional says what the `T` of `T?` is.
    pattern = pattern->element();
    if (pattern->Is(TypeKind::kParam)) return true;
  }
  if (pattern->Is(TypeKind::kDyn)) return true;
  // Whether the modes fit is a question of cost.
  if (pattern->WithoutOptional()->IsTypedPointer() &&
      type->WithoutOptional()->IsTypedPointer()) {
    return Unify(pattern->WithoutOptional()->element(),
                 type->WithoutOptional()->element(), solved);
  }
  bool takes_elements = pattern->Is(TypeKind::kArray) ||
                        (pattern->Is(TypeKind::kVec) && arg.value &&
                         AsOperation(arg.value, Operation::kArray));
  if (takes_elements && type->Is(TypeKind::kView)) {
    return Unify(pattern->element(), type->element(), solved);
  }
  return Unify(pattern, type, solved);
}

}  // namespace refract::check
