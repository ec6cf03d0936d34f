// The rule for the names of projects, targets, packages and commands. A name
// that keeps it is safe as a file name and as a word of a command.

#pragma once

#include <cstddef>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace refract::packager {

/// Leaves room in a file name for a version or a target.
inline constexpr size_t kMaxNameBytes = 100;

/// The rule in words, for an error's note.
inline constexpr llvm::StringLiteral kNameRule =
    "a name starts with a letter, a digit or `_`, goes on with those, `.` and "
    "`-`, and has at most 100 characters";

bool IsValidName(llvm::StringRef name);

/// The first word of the import paths of the package `name`: that name, with
/// `_` for each `.` and `-`.
std::string ImportRoot(llvm::StringRef name);

/// Whether an import can start with that word: it is no number, and is neither
/// `std` nor `build`.
bool IsImportable(llvm::StringRef name);

/// Whether `path` is names with dots between, each of which could be a file's.
bool IsModulePath(llvm::StringRef path);

/// Whether `name` can follow `-l` or `-framework` and mean only itself.
bool IsLibraryName(llvm::StringRef name);

/// Whether `path` is relative, is printable UTF-8, and has no `.`, `..`, empty
/// name or backslash.
bool IsPlainPath(llvm::StringRef path);

}  // namespace refract::packager
