// Windows resources: a script becomes a `.res` file, and that a COFF object.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/TargetParser/Triple.h"

namespace refract::binutils {

struct ScriptOptions {
  /// Icons and other files are looked for in the working directory, beside
  /// this script, and then in `folders`.
  llvm::StringRef path;
  std::vector<llvm::StringRef> folders;
  /// For a script with no `#pragma code_page`.
  unsigned code_page = 1252;
  /// For resources before any LANGUAGE statement. This is US English.
  uint16_t language = 0x409;
};

/// Writes the resources of a preprocessed script to the new file `output`.
llvm::Error CompileScript(llvm::StringRef script, const ScriptOptions& options,
                          llvm::StringRef output);

/// The object that holds the resources of a `.res` file. It has no date.
llvm::Expected<std::string> ResourceObject(llvm::MemoryBufferRef resources,
                                           llvm::Triple::ArchType machine);

}  // namespace refract::binutils
