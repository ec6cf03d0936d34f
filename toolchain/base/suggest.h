// Finds the name that a misspelt one was meant to be.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace refract {

/// The candidate nearest to `wanted`, or empty when none is near. A candidate
/// is near if, letter case aside, about one character in three or fewer must be
/// added, dropped, changed or swapped with its neighbour. `wanted` itself is
/// never the answer, and the order of `candidates` does not matter.
llvm::StringRef NearestName(llvm::StringRef wanted,
                            llvm::ArrayRef<llvm::StringRef> candidates);

}  // namespace refract
