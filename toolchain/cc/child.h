// The process in which Clang compiles one file.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace refract::cc {

/// The first argument with which `Compile` starts its executable, whose `main`
/// must then give the other arguments to `ChildMain`.
inline constexpr llvm::StringLiteral kChildCommand = "internal-cc";

/// `words` are the folder to work in, the source file, Clang's arguments, and
/// last the path at which to write the encoded `Outcome`. Gives the exit
/// status, which is 0 if that was written, whatever it says.
int ChildMain(llvm::ArrayRef<const char*> words);

}  // namespace refract::cc
