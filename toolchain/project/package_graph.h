// The packages of a build, and who requires which.

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "packager/reader.h"
#include "toolchain/project/lock_file.h"
#include "toolchain/project/package_folder.h"
#include "toolchain/project/project.h"

namespace refract::project {

struct Requirement {
  std::string name;
  /// Empty for any version.
  std::string constraint;
  /// A folder or a `.plib`. Without one, the package is the one that another
  /// requirement locates, or else `beside`, or else an installed one.
  std::optional<std::string> path;
  /// A file to take if it exists and its version will do.
  std::string beside;
  /// Who asks, as a message names it, and where.
  std::string requirer;
  Span span;
  bool is_api = false;
  bool is_for_tests = false;

  bool operator==(const Requirement&) const = default;
};

struct Package {
  std::string name;
  /// Empty for a folder with no manifest.
  std::string version;
  /// Where it was found.
  std::string path;
  /// Changes when the file does, or the folder's place or manifest.
  std::string identity;
  /// At most one is set. With neither, there is nothing to import.
  std::shared_ptr<const packager::PackageReader> file;
  std::optional<PackageFolder> folder;
  std::vector<Requirement> requirements;
};

struct PackageGraph {
  std::map<std::string, Package, std::less<>> packages;

  /// The importable ones among those required and all that they need, each
  /// after its own dependencies.
  std::vector<const Package*> Closure(
      llvm::ArrayRef<Requirement> requirements) const;
  /// The part of that which the requirer may import.
  std::vector<const Package*> Imports(
      llvm::ArrayRef<Requirement> requirements) const;
  /// Those that are `.plib` files.
  std::vector<LockedPackage> ToLock() const;
};

/// What the manifest of `project` asks for, for its tests too.
std::vector<Requirement> RequirementsOf(const Project& project);
/// A `library` target of `project`, under the name `name`.
Package PackageOfLibrary(const Project& project, const Artifact& library,
                         llvm::StringRef name, const SourceManager& sources);

}  // namespace refract::project
