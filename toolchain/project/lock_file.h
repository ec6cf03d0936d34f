// `prismio.lock`.
//
// Version 1 is Prismio's: three comment lines, and a row for each entry of the
// manifest. What Refract locks follows in lines that Prismio takes for
// comments:
//
//   # locked <TAB> name <TAB> version <TAB> blake3:HASH
//
// In any field a tab, a line feed and a carriage return are `\t`, `\n` and
// `\r`.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/project/manifest.h"

namespace refract::project {

inline constexpr llvm::StringLiteral kLockFileName = "prismio.lock";

/// A `.plib` that the project is built with, directly or not.
struct LockedPackage {
  std::string name;
  std::string version;
  /// The package's content hash, in hexadecimal.
  std::string hash;

  bool operator==(const LockedPackage&) const = default;
};

std::string FormatLockFile(llvm::ArrayRef<Dependency> entries,
                           llvm::ArrayRef<LockedPackage> packages);

/// The locked packages of a lock file. The rows only repeat the manifest, so
/// they are not read.
llvm::Expected<std::vector<LockedPackage>> ParseLockFile(llvm::StringRef text);

}  // namespace refract::project
