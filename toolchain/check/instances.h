// A function's signature, and its instance for a list of types.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/context.h"
#include "toolchain/check/traits.h"

namespace refract::check {

/// Resolves the signature on first use.
const Signature& SignatureOf(Context& context, const Function& function);

/// Whether a call must choose type arguments or pack arguments for it.
bool IsTemplate(Context& context, const Function& function);

/// The scope inside `function` with `args` for its signature's parameters.
TypeScope FunctionScope(Context& context, const Function& function,
                        llvm::ArrayRef<const Type*> args);

/// The first bound of `function`, or of its impl, that `args` do not meet.
std::optional<UnmetBound> FindUnmetBound(Context& context,
                                         const Function& function,
                                         llvm::ArrayRef<const Type*> args);

struct InstanceArgs {
  /// For the signature's parameters.
  TypeList types;
  /// Of the arguments that packs take, and how many each pack takes.
  TypeList pack_types;
  llvm::SmallVector<uint32_t, 1> pack_sizes;
};

/// The one instance of `function` for `args`, whose bounds hold. Its body is
/// checked later, unless its result has to be inferred. Null after an error,
/// which `call` then locates.
Instance* Instantiate(Context& context, const Function& function,
                      const InstanceArgs& args, Span call);

/// A parameter of `instance`, with what its mode allows.
Variable* NewParam(Context& context, const Instance& instance,
                   const ast::Param& syntax, const Type* type);

/// The signature as it is written, for messages.
std::string DescribeSignature(const Context& context, const Function& function);

}  // namespace refract::check
