// `spawn`, `await`, `join`, `scope` and the calls of `async` functions, which
// all become closures and calls of std/future.psm.

#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

Expr* CheckTask(Body& body, const ast::TaskExpr& syntax, const Type* hint);

Expr* CheckScope(Body& body, const ast::ScopeStmt& syntax);

/// Makes a call in the body `caller`, from its arguments.
using CallMaker =
    llvm::function_ref<Expr*(Body& caller, llvm::ArrayRef<Expr*>)>;

/// The call; or, if it is to run later, a future that keeps `args` for it.
Expr* TimeCall(Body& body, CallSite& site, bool is_async,
               llvm::ArrayRef<Expr*> args, CallMaker make_call);

/// Reports a change to `variable` if it is a capture of a `spawn { }`. `change`
/// is a verb.
bool RefuseTaskCapture(Body& body, const Variable& variable,
                       llvm::StringRef change, Span span);

/// Whether `function` sends a message of `type` as a copy, and so moves
/// nothing.
bool IsCopiedMessage(Context& context, const Function& function,
                     const Type* type);

}  // namespace refract::check
