// `--sysroot`: a C library that the user supplies in place of the SDK's.
//
// A descriptor names each file as `{sysroot}/lib/NAME`, which is how the SDK
// lays a sysroot out. A user's is the root of a real system, or an Apple SDK.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "targets/target.h"

namespace refract::link {

/// Whether `word`, from a link line, is a file of the C library. The compiler's
/// own builtins lie among those, but always come from the SDK.
bool NamesCLibraryFile(llvm::StringRef word);

/// The folders below `root` in which systems keep libraries, best first.
std::vector<std::string> UserSysrootFolders(llvm::StringRef root,
                                            const targets::Target& target);

/// The path in those folders of a file that `NamesCLibraryFile`.
llvm::Expected<std::string> FindInUserSysroot(llvm::StringRef word,
                                              llvm::StringRef root,
                                              const targets::Target& target);

}  // namespace refract::link
