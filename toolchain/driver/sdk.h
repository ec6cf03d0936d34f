// The SDK that this executable belongs to, and the layout of its folder.

#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "packager/reader.h"
#include "targets/target_set.h"

namespace refract::driver {

/// Refract's version, such as "0.1.0".
llvm::StringRef Version();

/// The name of the standard library's package, and the root of its modules.
inline constexpr llvm::StringLiteral kLibraryName = "std";
/// Changes whenever prebuilt code stops fitting newly compiled code.
inline constexpr uint32_t kAbiVersion = 1;

/// Every path that it gives is absolute.
class Sdk {
 public:
  /// Finds the folder above the executable's own, following symbolic links, and
  /// loads its descriptors. `argv0` serves where the system cannot say which
  /// file is running.
  static llvm::Expected<Sdk> Locate(const char* argv0);

  const std::string& executable() const { return executable_; }
  const std::string& root() const { return root_; }
  const targets::TargetSet& targets() const { return targets_; }

  /// The name of the target to build when none is named.
  static llvm::StringRef DefaultTarget();

  std::string Sysroot(const targets::Target& target) const;
  std::string RuntimeArchive(const targets::Target& target, bool verify) const;

  /// Opens `std.plib`, which must have been made by this version.
  llvm::Expected<packager::PackageReader> OpenLibrary() const;
  /// Fails, naming what is missing, unless the SDK has all that it takes to
  /// link for `target`.
  llvm::Error RequireInstalled(const targets::Target& target,
                               const packager::PackageReader& library) const;

 private:
  Sdk(std::string executable, std::string root, targets::TargetSet targets)
      : executable_(std::move(executable)),
        root_(std::move(root)),
        targets_(std::move(targets)) {}

  std::string executable_;
  std::string root_;
  targets::TargetSet targets_;
};

}  // namespace refract::driver
