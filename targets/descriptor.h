// Reads descriptors: TOML files that each describe one target.
//
// A descriptor's `inherits` lists other files of the same folder tree, without
// ".toml". They apply in order, and the descriptor's own keys last. A later
// string, number or Boolean replaces an earlier one; a later list is appended,
// and a later table is merged.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "targets/target.h"

namespace refract::targets {

// Reads <directory>/<name>.toml for each name, parsing each base only once.
// Fails, naming the file and the key, on a key that is unknown, missing or of
// the wrong type, and on values that contradict each other.
llvm::Expected<std::vector<Target>> ReadDescriptors(
    llvm::StringRef directory, llvm::ArrayRef<std::string> names);

}  // namespace refract::targets
