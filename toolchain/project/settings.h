// Turns the `native` and `link` blocks of a target into arguments.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "targets/target.h"
#include "toolchain/cc/compile.h"
#include "toolchain/project/project.h"

namespace refract::project {

cc::NativeCode NativeCodeOf(const Project& project, const Artifact& artifact);

/// As a C compiler takes them. Paths stay relative to the manifest.
std::vector<std::string> LinkArguments(llvm::ArrayRef<Setting> settings,
                                       const targets::Target& target);

}  // namespace refract::project
