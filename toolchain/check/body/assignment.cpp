#include "toolchain/check/body/assignment.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/indexing.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/operators.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/calls.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// Whether `value` probably reads `target`. Only speed depends on the answer.
bool LooksLike(const Expr* value, const Expr* target) {
  if (value->kind != target->kind) return false;
  if (const auto* local = llvm::dyn_cast<LocalExpr>(value)) {
    return local->variable == llvm::cast<LocalExpr>(target)->variable;
  }
  if (const auto* read = llvm::dyn_cast<GlobalExpr>(value)) {
    return read->global == llvm::cast<GlobalExpr>(target)->global;
  }
  const auto* part = llvm::dyn_cast<OperationExpr>(value);
  const auto* other = llvm::dyn_cast<OperationExpr>(target);
  return part && other && part->operation == other->operation &&
         part->index == other->index && !part->operands.empty() &&
         LooksLike(part->operands[0], other->operands[0]);
}

/// Makes `s = s + piece` grow the string in place, where a new string each time
/// would make a loop quadratic.
Expr* AppendInPlace(Body& body, Expr* value, const Expr* current) {
  auto* call = llvm::dyn_cast<CallExpr>(value);
  if (!call || !value->type->Is(TypeKind::kString) ||
      call->callee->function->name != "concat" ||
      !call->callee->function->module->is_library ||
      !LooksLike(call->args[0], current)) {
    return value;
  }
  Expr* text = call->args[0];
  for (Expr* piece : call->args.drop_front()) {
    text = CallLibrary(body, "appended", {text, piece}, value->span);
  }
  return text;
}

/// What is stored: the right side, or its operator applied to `current`.
Expr* CheckNewValue(Body& body, const ast::AssignStmt& syntax, Expr* current) {
  const Type* type = current->type;
  Expr* value = nullptr;
  if (syntax.is_compound) {
    value = ApplyBinary(body, syntax.op, current,
                        CheckValue(body, *syntax.value, type), syntax.op_span);
  } else {
    value = CheckExpr(body, *syntax.value, type);
  }
  return AppendInPlace(body, Coerce(body, value, type), current);
}

Expr* MakeAssignment(Body& body, const ast::AssignStmt& syntax, Expr* target) {
  auto* node = body.make.New<AssignExpr>(body.types.Void(), syntax.span);
  node->target = target;
  Expr* current = target;
  if (syntax.is_compound && llvm::isa<OperationExpr>(target)) {
    node->current = body.NewVariable({.span = target->span}, target->type);
    current = body.make.Local(node->current, target->span);
  }
  Expr* value = CheckNewValue(body, syntax, current);
  node->value = AsOperation(target, Operation::kElement) ? Consume(body, value)
                                                         : Store(value);
  const auto* local = llvm::dyn_cast<LocalExpr>(target);
  if (local && !local->variable->is_read_only && IsReadOnlySlice(value)) {
    if (local->variable->is_mut) {
      return body.Fail(value->span,
                       "`{0}` is a writable slice, and this one is read-only",
                       local->variable->name);
    }
    local->variable->is_read_only = true;
  }
  ReachInPlace(body, target);
  return node;
}

/// Checks the right side for its own errors, once the target has failed.
Expr* Abandon(Body& body, const ast::AssignStmt& syntax) {
  CheckExpr(body, *syntax.value, body.types.Error());
  return body.make.Error(syntax.span);
}

Expr* AssignThroughPointer(Body& body, const ast::AssignStmt& syntax,
                           AccessExpr& place) {
  if (!CheckWritable(body, place)) return Abandon(body, syntax);
  Statements statements;
  Expr*& address = place.operands.front();
  address = body.Hold(address, statements);
  auto* store = body.make.New<AccessExpr>(body.types.Void(), syntax.span);
  store->access = place.access;
  store->access.kind = AccessKind::kStore;
  store->operands =
      body.make.Keep<Expr*>({address, CheckNewValue(body, syntax, &place)});
  statements.push_back(store);
  return body.make.Block(statements, nullptr, syntax.span);
}

bool CheckAssignable(Body& body, const Variable& variable, Span span) {
  if (variable.is_mut || variable.is_late) return true;
  if (RefuseTaskCapture(body, variable, "assign to", span)) return false;
  if (variable.is_param) {
    body.context
        .Error(span, "cannot assign to the parameter `{0}`", variable.name)
        .Note({}, "copy it to a `let mut` first");
  } else {
    body.context
        .Error(span, "cannot assign to `{0}`, which is not declared `mut`",
               variable.name)
        .Note(variable.span, "it is declared here");
  }
  return false;
}

/// `x[i] = v` on a type of the library or the program is `x.set(i, v)`.
Expr* AssignThroughSet(Body& body, const ast::AssignStmt& syntax, Expr* base,
                       Argument index) {
  bool is_map = IsLibraryType(base->type, "HashMap");
  ReachInPlace(body, base);
  Statements statements;
  Argument value(body.context, *syntax.value);
  if (syntax.is_compound) {
    base = body.Hold(base, statements);
    if (!index.IsOpen()) {
      index = Argument(body.Hold(ValueOf(body, index), statements));
    }
    value = Argument(CheckNewValue(
        body, syntax, MakeIndex(body, base, index, syntax.target->span)));
  }
  CallSite site = SiteOf(is_map ? "store" : "set", base, syntax.span);
  site.args.append({index, value});
  site.has_receiver = true;
  statements.push_back(is_map ? CallLibrary(body, site)
                              : CallMethod(body, site));
  return body.make.Block(statements, nullptr, syntax.span);
}

Expr* AssignElement(Body& body, const ast::AssignStmt& syntax,
                    const ast::IndexExpr& place) {
  Expr* base = CheckValue(body, *place.base);
  const Type* type = base->type;
  Argument index(body.context, *place.index);
  if (type->decl || type->Is(TypeKind::kDyn)) {
    return AssignThroughSet(body, syntax, base, index);
  }
  Expr* target = MakeIndex(body, base, index, place.span);
  if (target->type->IsError()) return Abandon(body, syntax);
  if (auto* pointee = llvm::dyn_cast<AccessExpr>(target)) {
    return AssignThroughPointer(body, syntax, *pointee);
  }
  if (type->Is(TypeKind::kString)) {
    body.context.Error(place.span, "a `String` cannot change; build a new one");
    return Abandon(body, syntax);
  }
  if (type->IsArrayOrView() &&
      (target->type->IsMoveOnly() || IsFrameBound(target->type))) {
    body.context
        .Error(place.span, "an element of an array of `{0}` cannot be replaced",
               target->type)
        .Note({}, "one of a `Vec` can");
    return Abandon(body, syntax);
  }
  RequireChangeable(body, target);
  return MakeAssignment(body, syntax, target);
}

}  // namespace

Expr* CheckAssignment(Body& body, const ast::AssignStmt& syntax) {
  const ast::Expr& place = WithoutParens(*syntax.target);
  if (const auto* element = llvm::dyn_cast<ast::IndexExpr>(&place);
      element && !FindPack(body, *element->base)) {
    return AssignElement(body, syntax, *element);
  }
  if (const Global* global = FindGlobal(body, place);
      global && !global->syntax->is_mut) {
    body.context
        .Error(place.span,
               "cannot assign to `{0}`, which is not declared `mut`",
               global->name)
        .Note(global->span, "it is declared here");
    return Abandon(body, syntax);
  }

  Expr* target = CheckValue(body, place);
  if (target->type->IsError()) return Abandon(body, syntax);
  if (auto* pointee = llvm::dyn_cast<AccessExpr>(target);
      pointee && pointee->is_place) {
    return AssignThroughPointer(body, syntax, *pointee);
  }
  if (const auto* local = llvm::dyn_cast<LocalExpr>(target)) {
    if (!CheckAssignable(body, *local->variable, place.span)) {
      return Abandon(body, syntax);
    }
  } else if (!llvm::isa<GlobalExpr>(target) &&
             !AsOperation(target, Operation::kField)) {
    const auto* call = llvm::dyn_cast<CallExpr>(target);
    body.context.Error(place.span, "cannot assign to {0}",
                       call && call->is_accessor         ? "a property"
                       : llvm::isa<ConstantExpr>(target) ? "a constant"
                                                         : "this expression");
    return Abandon(body, syntax);
  }
  return MakeAssignment(body, syntax, target);
}

}  // namespace refract::check
