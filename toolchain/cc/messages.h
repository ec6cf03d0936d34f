// Turns Clang's messages into Refract's diagnostics, so that they have the same
// text and JSON forms, and one that several targets share is printed once.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/cc/outcome.h"

namespace refract::cc {

/// The code of every diagnostic about C or assembly.
inline constexpr llvm::StringLiteral kCompileFailed = "P1011";

/// The paths in `messages` start at `folder`.
void Raise(llvm::ArrayRef<Message> messages, llvm::StringRef folder,
           SourceManager& sources, Diagnostics& diagnostics);

}  // namespace refract::cc
