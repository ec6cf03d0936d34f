// Turns what a user wrote into names and comments that mean nothing else to a C
// or a C++ compiler.

#pragma once

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

namespace refract::check {

/// The names of one scope. A copy is a scope within it that shadows nothing.
class CNames {
 public:
  /// Takes `wanted` if it is free and fit for C, and otherwise a name like it.
  std::string Take(llvm::StringRef wanted);
  /// Whether `Take` would give `wanted` itself.
  bool IsFree(llvm::StringRef wanted) const;

 private:
  llvm::StringSet<> taken_;
};

/// A comment with these lines, which ends with a line break; or nothing for no
/// lines.
std::string CComment(llvm::ArrayRef<std::string> lines,
                     llvm::StringRef indent = "");

}  // namespace refract::check
