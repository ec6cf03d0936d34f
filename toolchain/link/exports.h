// Tells each of LLD's drivers the name of a shared library, and the only
// symbols that it is to export.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "targets/target.h"

namespace refract::link {

struct SharedLibrary {
  std::vector<std::string> functions;
  std::vector<std::string> variables;
  /// Where to write the library that programs link with in its place; empty
  /// unless the target has such.
  std::string import_library;
};

/// Files in the scratch folder: one for the linker to read, and one to write.
inline constexpr llvm::StringLiteral kExportsFile = "exports.def";
inline constexpr llvm::StringLiteral kImportLibraryFile = "imports.a";

struct Exports {
  std::vector<std::string> words;
  /// What `kExportsFile` must hold.
  std::string file;
};

/// `file_name` is that under which programs will look for the library.
Exports DescribeExports(const SharedLibrary& library, llvm::StringRef file_name,
                        targets::LinkerFlavor flavor,
                        const std::string& scratch);

}  // namespace refract::link
