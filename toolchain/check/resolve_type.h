// Turns a written type into a `Type`, and finds what a named type holds.

#pragma once

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// A scope of `module` in which `params` stand for `args`.
TypeScope BindScope(const Module& module, llvm::ArrayRef<GenericParam> params,
                    llvm::ArrayRef<const Type*> args);

/// The patterns of the first `count` type parameters.
TypeList ParamPatterns(Context& context, size_t count);

/// A scope in which `params` stand for themselves.
TypeScope PatternScope(Context& context, const Module& module,
                       llvm::ArrayRef<GenericParam> params);

/// The scope inside `impl` when it applies with `args`.
TypeScope ImplScope(Context& context, const Impl& impl,
                    llvm::ArrayRef<const Type*> args);

/// What a type parameter or `Self` called `name` stands for, or null.
const Type* FindTypeParam(const TypeScope& scope, llvm::StringRef name);

bool IsBuiltinTypeName(const Context& context, llvm::StringRef name);

/// The error type after an error.
const Type* ResolveType(Context& context, const TypeScope& scope,
                        const ast::Type& syntax);

/// The same for a parameter, the one place where `dyn` may stand.
const Type* ResolveParamType(Context& context, const TypeScope& scope,
                             const ast::Param& param);

/// `decl<args>`, after checking the arguments against its bounds.
const Type* ApplyType(Context& context, const TypeScope& scope,
                      const TypeDecl& decl, llvm::ArrayRef<const Type*> args,
                      Span span);

const Type* TupleOf(Context& context, const TypeScope& scope,
                    llvm::ArrayRef<const Type*> elements, Span span);

/// Whether a value of `type` can refer to a caller's frame, so that it may be
/// passed down but never kept.
bool IsFrameBound(const Type* type);

/// Reports a type that cannot be `role` ("a field") because it is frame-bound
/// or has no values. True if it can.
bool CheckStorable(Context& context, const Type* type, Span span,
                   llvm::StringRef role);

/// Whether a type has outgrown the limits, as runaway generics make them do.
bool IsTooLarge(const Type* type);

}  // namespace refract::check
