// Finds the files of a program by following its imports.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// Fills `context.modules` with the entry file, all that it imports and the
/// prelude; or with the whole library when there is no entry. False if a file
/// is missing or does not parse.
bool LoadModules(Context& context);

/// The library modules that the import path `path` stands for. The library has
/// two families of names, and some stand for several modules.
std::vector<std::string> LibraryModulesNamed(const Context& context,
                                             llvm::StringRef path);

/// A library module that is not loaded and has a public top-level declaration
/// called `name`, or an empty string. This parses the rest of the library, so
/// it is only for explaining an error.
std::string FindInUnloadedLibrary(Context& context, llvm::StringRef name);

}  // namespace refract::check
