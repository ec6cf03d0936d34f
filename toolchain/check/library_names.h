// The import paths of the standard library, and its prelude.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// The modules that every file reaches without an import.
llvm::ArrayRef<llvm::StringLiteral> PreludeModules();

/// The module that the library file `path` is a part of.
llvm::StringRef WholeOf(llvm::StringRef path);

/// Whether the library file `path` is one of Refract's additions to Prismio.
bool IsExtension(llvm::StringRef path);

/// Whether a freestanding program must do without the library file `path`.
bool NeedsOperatingSystem(llvm::StringRef path);

/// The library modules that the import path `path` stands for. The library has
/// two families of names, and some stand for several modules.
std::vector<std::string> LibraryModulesNamed(const Context& context,
                                             llvm::StringRef path);

/// A library module that is not loaded and has a public top-level declaration
/// called `name`, or an empty string. This parses the rest of the library, so
/// it is only for explaining an error.
std::string FindInUnloadedLibrary(Context& context, llvm::StringRef name);

}  // namespace refract::check
