// The `const` and `enum` declarations of a manifest.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/project/syntax.h"

namespace refract::project {

/// The name that stands for what is typed after a command's name.
inline constexpr llvm::StringLiteral kArgs = "args";

/// Replaces each name but `args`, and each `${NAME}` and `$$` in a string, in
/// the elements of `document`. A declaration sees those above it; an element
/// sees them all. A value that has an error becomes a `kError`.
void ExpandConstants(Document& document, Diagnostics& diagnostics);

}  // namespace refract::project
