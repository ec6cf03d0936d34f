#include "toolchain/check/body/collections.h"

#include <map>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/defaults.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// A `Vec` of at least this many constants is filled by a loop over an array,
/// which compiles faster than a store for each.
constexpr size_t kConstantsForLoop = 16;

/// What a `Vec` literal stores for `element`.
Expr* CopyForVec(Body& body, Expr* element) {
  const Type* type = element->type;
  if (!type->IsMoveOnly() || type->WithoutOptional()->Is(TypeKind::kString)) {
    return element;
  }
  const auto* block = llvm::dyn_cast<BlockExpr>(element);
  bool is_literal = block && type->Is(TypeKind::kVec) && block->is_literal;
  const Trait& copy = LibraryEntity(body.context.trait_names, "Copy");
  if (AppliedImpl applied = FindImpl(body.context, type, copy);
      applied && !is_literal) {
    return CallImpl(body, *applied.impl, "copyOf", element, element->span);
  }
  return Consume(body, element);
}

/// Appends `element`, as number `index`, to a vector that has room for it.
void Append(Body& body, Expr* vec, Expr* index, Expr* element,
            Statements& statements) {
  TreeBuilder& make = body.make;
  const Type* nothing = body.types.Void();
  Span span = element->span;
  statements.push_back(
      make.CallBuiltin(Builtin::kVecPut, nothing, {vec, index, element}, span));
  // The next element may leave the function, which then releases the vector.
  statements.push_back(make.CallBuiltin(
      Builtin::kVecSetLength, nothing,
      {vec, make.Binary(ast::BinaryOp::kAdd, index, make.Int(1, span), span)},
      span));
}

void AppendConstants(Body& body, Expr* vec, llvm::ArrayRef<Expr*> constants,
                     Statements& statements) {
  TreeBuilder& make = body.make;
  Span span = vec->span;
  const Type* element = vec->type->element();
  Expr* table = body.Hold(
      make.Op(Operation::kArray, body.types.Array(element, constants.size()),
              constants, span),
      statements);
  auto* loop = make.New<LoopExpr>(body.types.Void(), span);
  loop->counter = body.NewVariable({.span = span}, body.types.Int());
  loop->start = make.Int(0, span);
  loop->end = make.Int(std::ssize(constants), span);
  loop->only_upward = true;
  Expr* index = make.Local(loop->counter, span);
  Statements pass;
  Append(body, vec, index,
         make.Op(Operation::kElement, element, {table, index}, span), pass);
  loop->body = make.Block(pass, nullptr, span);
  statements.push_back(loop);
}

/// An element of an array whose elements are views. A row that is a literal
/// belongs to the array.
Expr* AsRow(Body& body, Expr* row, const Type* view) {
  if (OperationExpr* literal = AsOperation(row, Operation::kArray);
      literal && row->type->args == view->args) {
    literal->type = view;
    return literal;
  }
  return Coerce(body, row, view);
}

/// A key that is the same for two constants exactly when they are equal.
std::string KeyOf(const ConstantExpr& constant) {
  return constant.bits ? llvm::toString(*constant.bits, 16, /*Signed=*/false)
                       : constant.text.str();
}

}  // namespace

Expr* CheckArrayLiteral(Body& body, const ast::ArrayExpr& syntax,
                        const Type* hint) {
  const Type* wanted = hint ? hint->WithoutOptional() : body.types.Void();
  bool is_vec = wanted->Is(TypeKind::kVec);
  const Type* type = wanted->IsError() ? wanted : nullptr;
  if (is_vec || wanted->IsArrayOrView()) type = wanted->element();

  Statements elements;
  for (const ast::Expr* element : syntax.elements) {
    Expr* value = CheckValue(body, *element, type);
    // Rows may differ in length, so a row's type has none.
    if (!type) type = ViewedType(body.types, value->type);
    elements.push_back(type->Is(TypeKind::kView) ? AsRow(body, value, type)
                                                 : Coerce(body, value, type));
  }
  if (type && type->IsError()) return body.make.Error(syntax.span);
  if (is_vec) return MakeVec(body, wanted, elements, syntax.span);
  if (elements.empty()) {
    body.context.Error(syntax.span, "an array has at least one element")
        .Note({}, "`[]` is an empty `Vec` where that type is written");
    return body.make.Error(syntax.span);
  }
  return body.make.Op(Operation::kArray,
                      body.types.Array(type, elements.size()), elements,
                      syntax.span);
}

Expr* MakeVec(Body& body, const Type* type, llvm::ArrayRef<Expr*> elements,
              Span span) {
  TreeBuilder& make = body.make;
  if (!CheckStorable(body.context, type->element(), span, "an element")) {
    return make.Error(span);
  }
  Statements statements;
  Expr* vec = make.CallBuiltin(Builtin::kVecNew, type, {}, span);
  if (elements.empty()) return vec;
  vec = body.Hold(vec, statements);
  statements.push_back(
      make.CallBuiltin(Builtin::kVecReallocate, body.types.Void(),
                       {vec, make.Int(std::ssize(elements), span)}, span));
  if (elements.size() >= kConstantsForLoop && type->element()->IsScalar() &&
      llvm::all_of(elements, llvm::IsaPred<ConstantExpr>)) {
    AppendConstants(body, vec, elements, statements);
  } else {
    for (auto [index, element] : llvm::enumerate(elements)) {
      Append(body, vec, make.Int(static_cast<int64_t>(index), span),
             CopyForVec(body, element), statements);
    }
  }
  BlockExpr* block = make.Block(statements, vec, span);
  block->is_literal = true;
  return block;
}

Expr* CheckMapLiteral(Body& body, const ast::BraceExpr& syntax,
                      const Type* hint) {
  const Type* type = hint && IsLibraryType(hint, "HashMap") ? hint : nullptr;
  if (!type && syntax.entries.empty()) {
    return body.Fail(syntax.span, "nothing here says which map `{{}` is");
  }
  Statements statements;
  Expr* map = nullptr;
  std::map<std::string, Span> literal_keys;
  auto check = [&](const ast::Expr* part, size_t position) {
    return type ? CheckAs(body, *part, type->args[position])
                : CheckValue(body, *part);
  };
  if (type) map = body.Hold(MakeDefault(body, type, syntax.span), statements);
  for (const ast::BraceEntry& entry : syntax.entries) {
    Expr* key = check(entry.key, 0);
    Expr* value = check(entry.value, 1);
    if (!type) {
      type = ApplyType(body.context, body.scope,
                       LibraryEntity(body.context.type_names, "HashMap"),
                       {key->type, value->type}, syntax.span);
      if (type->IsError()) return body.make.Error(syntax.span);
      map = body.Hold(MakeDefault(body, type, syntax.span), statements);
    }
    if (const auto* constant = llvm::dyn_cast<ConstantExpr>(key);
        constant && !llvm::isa<ast::NameExpr, ast::MemberExpr>(entry.key)) {
      auto [first, is_new] = literal_keys.emplace(KeyOf(*constant), key->span);
      if (!is_new) {
        body.context.Error(key->span, "this key is in the map twice")
            .Note(first->second, "it is first given here");
      }
    }
    statements.push_back(
        CallLibrary(body, "store", {map, key, value}, key->span));
  }
  return body.make.After(statements, map);
}

}  // namespace refract::check
