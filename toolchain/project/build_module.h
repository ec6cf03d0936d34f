// The module that `import build` gives.

#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/project/manifest.h"

namespace refract::project {

/// Its source text, for the `project` block of a valid manifest.
std::string BuildModuleText(const Metadata& project);

/// The same for the manifest at or above `folder`. The error is a clause that
/// says what is wrong with that.
llvm::Expected<std::string> FindBuildModule(llvm::StringRef folder);

}  // namespace refract::project
