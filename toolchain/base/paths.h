// Small operations on paths that LLVM lacks.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace refract {

/// Where `path` leads from `folder`, which is empty for the working directory.
std::string PathFrom(llvm::StringRef folder, llvm::StringRef path);

/// The names in `folder`, sorted; none if it cannot be read.
std::vector<std::string> ListFolder(llvm::StringRef folder);

}  // namespace refract
