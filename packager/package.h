// What a package holds, apart from how a `.plib` file stores it.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace refract::packager {

inline constexpr llvm::StringLiteral kPackageSuffix = ".plib";

/// A package that another was compiled against.
struct Dependency {
  std::string name;
  std::string version;
  /// The `PackageReader::content_hash` of the file whose prebuilt code was
  /// used, or empty if that was compiled from its sources.
  std::string content_hash;
  /// The versions that may stand in for it; empty for any.
  std::string constraint;
  /// Whether users of the package may import this one too.
  bool is_api = false;

  bool operator==(const Dependency&) const = default;
};

struct Manifest {
  std::string name;
  std::string version;
  /// The layouts and calling conventions that the prebuilt code follows.
  uint32_t abi_version = 0;
  std::vector<Dependency> dependencies;
  /// The modules that start with `unsafe module`, by their maker's leave.
  std::vector<std::string> unsafe_modules;
  /// What a program that uses the package must be linked with.
  std::vector<std::string> libraries;
  std::vector<std::string> frameworks;

  bool operator==(const Manifest&) const = default;
};

/// Byte strings by name. Being sorted, they are written in one order only.
using NamedBytes = std::map<std::string, std::string, std::less<>>;

// The parts of a code section, which may hold others. It has its code for
// programs with one thread, or with several, or both.
inline constexpr llvm::StringLiteral kBitcodePart = "bitcode";
inline constexpr llvm::StringLiteral kObjectPart = "object";
inline constexpr llvm::StringLiteral kThreadsBitcodePart = "bitcode.threads";
inline constexpr llvm::StringLiteral kThreadsObjectPart = "object.threads";
/// Starts the names of four more such parts of `std`, which hold the code of
/// Refract's extensions.
inline constexpr llvm::StringLiteral kExtensionsPrefix = "extensions.";
/// What callers may assume of each function; see toolchain/mir/summaries.h.
inline constexpr llvm::StringLiteral kSummariesPart = "summaries";
/// Starts the name of each object or archive that was not Prismio. They are
/// linked in the order of their names.
inline constexpr llvm::StringLiteral kNativePartPrefix = "native.";

/// The source that the package's own `import build` gives.
inline constexpr llvm::StringLiteral kBuildSource = "<build>";

struct Package {
  Manifest manifest;
  /// The text of each module, by its path ("std.io").
  NamedBytes sources;
  /// The parts of each target's code section, by the target's name.
  std::map<std::string, NamedBytes, std::less<>> sections;
};

}  // namespace refract::packager
