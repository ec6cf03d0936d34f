#include "toolchain/check/body/places.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// The operand of `expr` if it is one of `operations`, or null.
Expr* OperandOf(const Expr* expr, std::initializer_list<Operation> operations) {
  const auto* node = llvm::dyn_cast<OperationExpr>(expr);
  return node && llvm::is_contained(operations, node->operation)
             ? node->operands.front()
             : nullptr;
}

/// What `expr` is an element, slice or view of, or null.
Expr* ContainerOf(const Expr* expr) {
  if (const auto* call = llvm::dyn_cast<CallExpr>(expr)) {
    bool is_part = call->is_accessor && !call->args[0]->type->decl;
    return is_part ? call->args[0] : nullptr;
  }
  return OperandOf(expr,
                   {Operation::kElement, Operation::kSlice, Operation::kView});
}

const Expr* RootOf(const Expr* place) {
  while (const Expr* container = ContainerOf(place)) place = container;
  return place;
}

/// Whether `test` holds for one of the expressions that may give `value`.
template <typename T, typename Test>
bool AnyOutcome(T* value, const Test& test) {
  if (!value) return false;
  if (auto* choice = llvm::dyn_cast<IfExpr>(value)) {
    return AnyOutcome<T>(choice->then, test) ||
           AnyOutcome<T>(choice->otherwise, test);
  }
  if (auto* block = llvm::dyn_cast<BlockExpr>(value)) {
    return AnyOutcome<T>(block->value, test);
  }
  if (T* wrapped = OperandOf(value, {Operation::kSome})) {
    return AnyOutcome<T>(wrapped, test);
  }
  return test(value);
}

/// Calls `visit` for each name of a move-only type that may give `value`.
void ForEachName(Expr* value, llvm::function_ref<void(LocalExpr&)> visit) {
  if (!value->type->IsMoveOnly()) return;
  AnyOutcome(value, [&](Expr* outcome) {
    if (auto* local = llvm::dyn_cast<LocalExpr>(outcome)) visit(*local);
    return false;
  });
}

/// The name of the variable at `root`, if it does not allow change.
std::optional<llvm::StringRef> FrozenName(const Expr* root) {
  if (const auto* local = llvm::dyn_cast<LocalExpr>(root)) {
    if (!local->variable->is_changeable) return local->variable->name;
  } else if (const auto* read = llvm::dyn_cast<GlobalExpr>(root)) {
    if (!read->global->syntax->is_mut) return read->global->name;
  }
  return std::nullopt;
}

}  // namespace

Expr* Store(Expr* value) {
  ForEachName(value, [](LocalExpr& local) {
    local.moves = local.variable->ownership == Ownership::kOwner;
  });
  return value;
}

Expr* Consume(Body& body, Expr* value) {
  ForEachName(value, [&](const LocalExpr& local) {
    const Variable& variable = *local.variable;
    if (variable.ownership != Ownership::kBorrowed ||
        body.module().is_library) {
      return;
    }
    body.context
        .Report(Severity::kError, kOwnershipCode, local.span,
                llvm::formatv("cannot move out of borrowed value `{0}`",
                              variable.name))
        .Note(variable.span, "{0}",
              variable.is_param
                  ? "declare the parameter `sink`, or pass a `copyOf` it"
                  : "this is a view of another value; pass a `copyOf` it");
  });
  return Store(value);
}

Ownership OwnershipFrom(const Expr* value) {
  if (const Expr* wrapped = OperandOf(value, {Operation::kSome})) {
    value = wrapped;
  }
  if (const auto* local = llvm::dyn_cast<LocalExpr>(value)) {
    return local->variable->ownership == Ownership::kBorrowed
               ? Ownership::kBorrowed
               : Ownership::kOwner;
  }
  if (OperandOf(value, {Operation::kElement, Operation::kField})) {
    return Ownership::kBorrowed;
  }
  const auto* call = llvm::dyn_cast<CallExpr>(value);
  return llvm::isa<GlobalExpr>(value) || (call && call->is_accessor)
             ? Ownership::kShared
             : Ownership::kOwner;
}

bool IsChangeable(const Expr* place) { return !FrozenName(RootOf(place)); }

bool IsReadOnlySlice(const Expr* value) {
  if (!value->type->Is(TypeKind::kSlice)) return false;
  return AnyOutcome(value, [](const Expr* outcome) {
    if (const auto* local = llvm::dyn_cast<LocalExpr>(outcome)) {
      return local->variable->is_read_only;
    }
    if (const Expr* source = OperandOf(outcome, {Operation::kSlice})) {
      return !IsChangeable(source) || IsReadOnlySlice(source);
    }
    const auto* call = llvm::dyn_cast<CallExpr>(outcome);
    return call && llvm::none_of(call->callee->params, [](Variable* param) {
             return param->mode == ast::ParamMode::kInout;
           });
  });
}

void RequireChangeable(Body& body, const Expr* place) {
  const Expr* root = RootOf(place);
  if (const auto* pointee = llvm::dyn_cast<AccessExpr>(root);
      pointee && pointee->is_place) {
    CheckWritable(body, *pointee);
  } else if (std::optional<llvm::StringRef> name = FrozenName(root)) {
    const auto* local = llvm::dyn_cast<LocalExpr>(root);
    if (local &&
        RefuseTaskCapture(body, *local->variable, "change", root->span))
      return;
    bool is_param = local && local->variable->is_param;
    body.context.Error(root->span,
                       "cannot change `{0}`, which is not declared `{1}`",
                       *name, is_param ? "inout" : "mut");
  } else if (IsReadOnlySlice(root)) {
    body.context.Error(root->span, "cannot store through a read-only slice")
        .Note({},
              "a slice is read-only when it is cut from something that "
              "cannot change, or comes from a function with no `inout` "
              "parameter");
  }
}

bool ViewsFrame(const Expr* value) {
  if (!IsFrameBound(value->type)) return false;
  return AnyOutcome(value, [](const Expr* outcome) {
    if (const auto* local = llvm::dyn_cast<LocalExpr>(outcome)) {
      return local->variable->views_frame;
    }
    if (const auto* call = llvm::dyn_cast<CallExpr>(outcome)) {
      return llvm::any_of(call->args, ViewsFrame);
    }
    if (const Expr* array = OperandOf(outcome, {Operation::kElement})) {
      return ViewsFrame(array);
    }
    const Expr* array = OperandOf(outcome, {Operation::kView});
    return !llvm::isa<GlobalExpr>(array ? array : outcome) &&
           outcome->flow == Flow::kContinues;
  });
}

void Pin(const Expr* place) {
  while (const Expr* base =
             OperandOf(place, {Operation::kField, Operation::kElement,
                               Operation::kUnwrap, Operation::kExpect})) {
    place = base;
  }
  if (const auto* local = llvm::dyn_cast<LocalExpr>(place)) {
    local->variable->is_pinned = true;
  }
}

void ReachInPlace(Body& body, Expr* place) {
  while (Expr* base = OperandOf(place, {Operation::kField, Operation::kElement,
                                        Operation::kSlice, Operation::kView})) {
    place = base;
  }
  auto* call = llvm::dyn_cast<CallExpr>(place);
  if (!call || !call->is_accessor || call->callee->function->name != "at" ||
      !call->callee->function->module->is_library ||
      !IsLibraryType(call->args[0]->type, "HashMap")) {
    return;
  }
  const Function& in_place =
      LibraryEntity(body.context.function_names, "valueInPlace");
  if (Instance* callee =
          Instantiate(body.context, in_place,
                      {.types = call->args[0]->type->args}, call->span)) {
    call->callee = callee;
  }
  ReachInPlace(body, call->args[0]);
}

}  // namespace refract::check
