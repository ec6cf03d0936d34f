#include "toolchain/check/body/tasks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/check/body/check_function.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/statements.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/calls.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// Reports a value that would point into the frame that a task has left.
bool CheckCrossing(Body& body, const Expr* value) {
  const Type* type = value->type->WithoutOptional();
  if (!type->IsArrayOrView() && !type->Is(TypeKind::kSlice) &&
      !IsFrameBound(type) && !IsLibraryType(type, "DataView")) {
    return true;
  }
  body.context
      .Error(value->span, "`{0}` cannot be given to a task or kept in a future",
             type)
      .Note({},
            "it refers to the caller's data; pass a value that owns its own, "
            "such as a `Vec`");
  return false;
}

Expr* FutureOf(Body& body, Expr* closure) {
  if (closure->type->IsError()) return closure;
  const Type* result = closure->type->members.call->result;
  bool is_effect = result->Is(TypeKind::kVoid);
  if (!is_effect && !CheckStorable(body.context, result, closure->span,
                                   "the result of a future")) {
    return body.make.Error(closure->span);
  }
  return CallLibrary(body, is_effect ? "futureOfEffect" : "futureOfValue",
                     closure, closure->span);
}

/// What a future keeps of an argument. A value becomes `dyn` only in the call.
Expr*& KeptPart(Expr*& arg) {
  auto* dyn = llvm::dyn_cast<DynExpr>(arg);
  return dyn ? dyn->value : arg;
}

Expr* Defer(Body& body, llvm::ArrayRef<Expr*> args, Span span,
            CallMaker make_call) {
  if (!body.instance.function) {
    return body.Fail(span, "a future can only be made in a function");
  }
  Statements before;
  Statements held(args);
  for (Expr*& value : llvm::map_range(held, KeptPart)) {
    if (!CheckCrossing(body, value)) return body.make.Error(span);
    value = body.Hold(Store(value), before);
  }
  Expr* closure = MakeClosure(body, {}, span, [&](Body& inner) {
    for (Expr*& value : llvm::map_range(held, KeptPart)) {
      if (auto* local = llvm::dyn_cast<LocalExpr>(value)) {
        value = inner.Read(local->variable, local->span);
      }
    }
    Expr* call = make_call(inner, held);
    if (!call->type->Is(TypeKind::kVoid)) {
      call =
          inner.open_returns.emplace_back(inner.make.Return(call, span)).node;
    }
    return inner.make.Block(call, nullptr, span);
  });
  return body.make.After(before, FutureOf(body, closure));
}

Expr* FutureOfBlock(Body& body, const ast::TaskExpr& syntax) {
  if (!body.task_scope) {
    body.context.Error(syntax.span, "`spawn {{ }` must stand inside a `scope`")
        .Note({}, "the end of the `scope` waits for the task");
  }
  Expr* closure = MakeClosure(body, {}, syntax.span, [&](Body& inner) {
    inner.instance.markers.is_async = true;
    Expr* block = CheckBlock(inner, *syntax.block, /*gives_last=*/true);
    for (const Expr* value : inner.captured_values())
      CheckCrossing(body, value);
    return block;
  });
  return FutureOf(body, closure);
}

/// The operand of `spawn`, `await` or `join`, which is not a call of its own.
Expr* RequireFuture(Body& body, Expr* value, const char* format) {
  if (value->type->IsError() || IsLibraryType(value->type, "Future"))
    return value;
  return body.Fail(value->span, format, value->type);
}

Expr* FutureToSpawn(Body& body, const ast::TaskExpr& syntax, const Type* hint) {
  if (syntax.block) return FutureOfBlock(body, syntax);
  const auto* call = llvm::dyn_cast<ast::CallExpr>(syntax.operand);
  if (!call) {
    return RequireFuture(body, CheckValue(body, *syntax.operand),
                         "`spawn` takes a call or a future, found `{0}`");
  }
  CallSite site = {.hint = hint, .timing = Timing::kLater};
  Expr* future = CheckCall(body, *call, site);
  if (site.is_timed || future->type->IsError()) return future;
  body.context
      .Error(call->span,
             "this is built in, and not a function that `spawn` can start")
      .Note({}, "call it from a function, or from a `spawn {{ }` block");
  return body.make.Error(call->span);
}

Expr* CheckSpawn(Body& body, const ast::TaskExpr& syntax, const Type* hint) {
  Span span = syntax.span;
  const targets::Target& target = body.context.target;
  if (!target.Has(targets::kThreads)) {
    body.context.Error(span,
                       "`spawn` needs the capability `{0}`, which `{1}` lacks",
                       targets::kThreads, target.name);
  }
  Expr* future = FutureToSpawn(body, syntax, hint);
  if (future->type->IsError()) return future;
  if (!body.task_scope) return CallLibrary(body, "spawnFuture", future, span);
  body.task_scope->is_pinned = true;
  return CallLibrary(body, "spawnFutureIn",
                     {future, body.make.Local(body.task_scope, span)}, span);
}

Expr* CheckWait(Body& body, const ast::TaskExpr& syntax, const Type* hint) {
  if (syntax.op == ast::TaskOp::kAwait && !body.instance.markers.is_async) {
    body.context
        .Error(
            syntax.span,
            "`await` is only allowed in an `async fn` or a `spawn {{ }` block")
        .Note({}, "`join` does the same, and is allowed anywhere");
  }
  CallSite site = {.hint = hint, .timing = Timing::kNow};
  const auto* call = llvm::dyn_cast<ast::CallExpr>(syntax.operand);
  Expr* operand =
      call ? CheckCall(body, *call, site) : CheckValue(body, *syntax.operand);
  if (site.is_timed) return operand;
  Expr* future = RequireFuture(body, operand,
                               "only a future can be waited for, found `{0}`");
  if (future->type->IsError()) return future;
  bool is_effect = IsLibraryType(future->type->element(), "Nothing");
  return CallLibrary(body, is_effect ? "awaitEffect" : "awaitValue", future,
                     syntax.span);
}

}  // namespace

Expr* CheckTask(Body& body, const ast::TaskExpr& syntax, const Type* hint) {
  return syntax.op == ast::TaskOp::kSpawn ? CheckSpawn(body, syntax, hint)
                                          : CheckWait(body, syntax, hint);
}

Expr* CheckScope(Body& body, const ast::ScopeStmt& syntax) {
  Span span = syntax.span;
  Expr* opened = CallLibrary(body, "openTaskScope", {}, span);
  Variable* variable = body.NewVariable({.span = span}, opened->type);
  llvm::SaveAndRestore innermost(body.task_scope, variable);
  Expr* block = CheckBlock(body, *syntax.body);
  if (variable->is_pinned) {
    variable->on_exit = CallLibrary(body, "closeTaskScope",
                                    body.make.Local(variable, span), span);
    BlockExpr* outer = body.make.Block(
        {body.make.Let(variable, opened, span), block}, nullptr, span);
    outer->is_scope = true;
    block = outer;
  }
  block->flow = std::min(block->flow, Flow::kLeavesQuietly);
  return block;
}

Expr* TimeCall(Body& body, CallSite& site, bool is_async,
               llvm::ArrayRef<Expr*> args, CallMaker make_call) {
  site.is_timed = is_async || site.timing == Timing::kLater;
  if (site.is_timed && site.timing != Timing::kNow) {
    return Defer(body, args, site.span, make_call);
  }
  return make_call(body, args);
}

bool RefuseTaskCapture(Body& body, const Variable& variable,
                       llvm::StringRef change, Span span) {
  if (!variable.capture || !variable.instance->markers.is_async) return false;
  body.context
      .Error(span, "cannot {0} `{1}`, which a `spawn {{ }` only borrows",
             change, variable.name)
      .Note({}, "bind it to a `let mut` in the block, and give that back");
  return true;
}

bool IsCopiedMessage(Context& context, const Function& function,
                     const Type* type) {
  if (function.module->path != "std.channel" || !type->Is(TypeKind::kStruct) ||
      !type->args.empty()) {
    return false;
  }
  return llvm::all_of(MembersOf(context, type).fields, [](const Field& field) {
    return field.type->IsNumber() || field.type->Is(TypeKind::kBool) ||
           field.type->Is(TypeKind::kChar);
  });
}

}  // namespace refract::check
