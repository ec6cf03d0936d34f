// Puts what LLD complains of in the program's own terms.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/link/lld.h"
#include "toolchain/mir/mir.h"

namespace refract::link {

/// The code of every diagnostic about a link.
inline constexpr llvm::StringLiteral kLinkFailed = "P1011";

/// Reports what went wrong in linking `module`, at the declarations concerned.
/// Raises an error whenever the link failed, and also when it made a program
/// that is certain to trap.
void Explain(const LldResult& result, const mir::Module& module,
             const targets::Target& target, Diagnostics& diagnostics);

}  // namespace refract::link
