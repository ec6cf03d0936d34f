// The rules that declarations must keep whether or not anything uses them.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// Whether this compilation answers for `module`. A program takes the library
/// on trust, since it was checked when it was built.
bool IsUnderCheck(const Context& context, const Module& module);

void ValidateDeclarations(Context& context);

/// The signatures of `functions`, and that no two are the same.
void ValidateFunctions(Context& context,
                       llvm::ArrayRef<const Function*> functions);

void ValidateParamNames(Context& context, const Module& module,
                        ast::List<ast::Param> params);

/// Reports the bounds that name neither a trait nor a typelist.
void ValidateBounds(Context& context, const TypeScope& scope,
                    llvm::ArrayRef<GenericParam> params);

}  // namespace refract::check
