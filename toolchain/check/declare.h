// Enters the declarations of every loaded module in the context's tables.

#pragma once

#include <vector>

#include "toolchain/check/context.h"

namespace refract::check {

/// Afterwards every name can be looked up and every impl has its header. No
/// signature, field or body has been looked at.
void DeclareAll(Context& context);

/// The type parameters of `generics`, each with the bounds of its `where`
/// clauses. A clause about one of `outer` is added there.
std::vector<GenericParam> DeclareGenerics(Context& context,
                                          const ast::Generics& generics,
                                          std::vector<GenericParam> outer = {});

}  // namespace refract::check
