// What must be known of a link's libraries before the linker looks for them.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Option/ArgList.h"

namespace refract::cdriver {

/// Whether these arguments of Clang's name a loader, or would have an ELF
/// linker take a shared library.
bool NeedsLoader(const llvm::opt::ArgList& arguments);

/// For `-lNAME` on Windows, whose users write names in any case: the name as
/// `system_folder` spells it, unless the user's own folders have the library.
std::optional<std::string> RespellLibrary(llvm::StringRef name,
                                          const llvm::opt::ArgList& arguments,
                                          llvm::StringRef system_folder);

}  // namespace refract::cdriver
