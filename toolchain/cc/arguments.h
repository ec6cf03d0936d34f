// The arguments that make Clang compile for a target with the SDK alone.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "targets/target.h"
#include "toolchain/cc/compile.h"

namespace refract::cc {

/// Refract's own arguments, for a compiler that works in the absolute `folder`.
/// They name no input and no output.
std::vector<std::string> TargetArguments(const targets::Target& target,
                                         const Options& options,
                                         llvm::StringRef folder);

}  // namespace refract::cc
