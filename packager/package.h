// What a package holds, apart from how a `.plib` file stores it.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace refract::packager {

/// A package that another was compiled against.
struct Dependency {
  std::string name;
  std::string version;
  /// The `PackageReader::content_hash` of the file that was used.
  std::string content_hash;

  bool operator==(const Dependency&) const = default;
};

struct Manifest {
  std::string name;
  std::string version;
  /// The layouts and calling conventions that the prebuilt code follows.
  uint32_t abi_version = 0;
  std::vector<Dependency> dependencies;

  bool operator==(const Manifest&) const = default;
};

/// Byte strings by name. Being sorted, they are written in one order only.
using NamedBytes = std::map<std::string, std::string, std::less<>>;

// The parts that every code section has. A section may hold others.
inline constexpr llvm::StringLiteral kBitcodePart = "bitcode";
inline constexpr llvm::StringLiteral kObjectPart = "object";

struct Package {
  Manifest manifest;
  /// The text of each module, by its path ("std.io").
  NamedBytes sources;
  /// The parts of each target's code section, by the target's name.
  std::map<std::string, NamedBytes, std::less<>> sections;
};

}  // namespace refract::packager
