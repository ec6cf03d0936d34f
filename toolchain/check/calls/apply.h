// Makes the tree of a call, for the calls that a program writes and for those
// that its syntax stands for.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/calls/overloads.h"
#include "toolchain/check/traits.h"

namespace refract::check {

/// A call of `name` with arguments that are already checked.
CallSite SiteOf(llvm::StringRef name, llvm::ArrayRef<Expr*> args, Span span);

/// Reports a method that is read as a property, or a property that is called.
void ReportCallForm(Body& body, const CallSite& site);

/// Resolves the call among `candidates` and makes it.
Expr* CallOneOf(Body& body, const Candidates& candidates, CallSite& site);

/// The library's free function or method, whatever the program declares.
Expr* CallLibrary(Body& body, CallSite site);
Expr* CallLibrary(Body& body, llvm::StringRef name, llvm::ArrayRef<Expr*> args,
                  Span span);

/// The impl for `type` of the library's trait called `trait`, or else of a
/// program's trait of that name.
const Impl* FindSyntaxImpl(Context& context, const Type* type,
                           llvm::StringRef trait);

Expr* CallImpl(Body& body, const Impl& impl, llvm::StringRef method,
               llvm::ArrayRef<Expr*> args, Span span);

/// `value` as the argument of a parameter with that type and mode.
Expr* Pass(Body& body, Argument& arg, const Type* type, ast::ParamMode mode);

/// Calls the closure that is the first argument.
Expr* CallClosure(Body& body, CallSite& site);

}  // namespace refract::check
