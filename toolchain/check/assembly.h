// One piece of inline assembly, as every later phase sees it.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace refract::check {

/// Its output, if it has one, and then its inputs are in general registers.
struct Assembly {
  /// A template of LLVM's, whose operands all exist.
  llvm::StringRef text;
  /// The names of registers, with commas and perhaps spaces between them.
  llvm::StringRef clobbers;
};

}  // namespace refract::check
