// The scripts of `ar -M`, which builds use to merge archives.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/binutils/archive.h"

namespace refract::binutils {

/// Each line of `script` is a command, in either case, and its files. `;`
/// starts a comment, as does `*` at the start of a line. Only SAVE writes.
llvm::Error RunArScript(llvm::StringRef script, const ArchiveOptions& options);

}  // namespace refract::binutils
