// The installed packages, each in a file `<name>/<version>.plib`.

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "packager/reader.h"
#include "packager/semver.h"

namespace refract::packager {

/// Every name that it is given must be valid.
class PackageStore {
 public:
  /// With no `folder` it holds nothing, and must not be changed.
  explicit PackageStore(std::string folder) : folder_(std::move(folder)) {}

  /// Sorted.
  std::vector<std::string> Names() const;
  /// The newest first.
  std::vector<SemVer> Versions(llvm::StringRef name) const;
  std::string PathOf(llvm::StringRef name, llvm::StringRef version) const;

  /// Verifies the package, then adds it or replaces the same version of it.
  llvm::Error Install(const PackageReader& package) const;
  llvm::Error Remove(llvm::StringRef name, const SemVer& version) const;

 private:
  std::string folder_;
};

}  // namespace refract::packager
